// Finds the likeliest text for the window that the model has just heard.
#pragma once

#include <vector>

#include "model.h"

namespace whisper {

struct Written {
  Token token;
  float logProbability;
  // Where the decoder stood when it chose the token. It is valid until the decoder begins again.
  const Decoder::Node* node;
};

struct Hypothesis {
  // Phrases, each between two timestamps.
  std::vector<Written> written;
  float meanLogProbability;
  // It got stuck in a loop or ran out of room, and holds only what came before that.
  bool isCutShort;
};

// A beam search that widens only where the model is in doubt. `frames` is how much of the window is sound.
Hypothesis search(Model& model, const Tokens& prompt, Language language, bool translates, int frames);

}  // namespace whisper
