// One reading of a window, in one language.
#pragma once

#include <vector>

#include "model.h"

namespace whisper {

struct Draft {
  Language language = unknownLanguage;
  // Those that the sound bears out, with their times.
  std::vector<Piece> pieces;
  int tokenCount = 0;
  // For a token, on average.
  float logProbability = 0;
  // The model got stuck in a loop, or ran out of room.
  bool isCutShort = false;
};

// Reads the window that the model has just heard.
Draft draftOf(Model& model, const Timeline& timeline, Span window, Language language, const std::string& prompt,
              bool translates);

}  // namespace whisper
