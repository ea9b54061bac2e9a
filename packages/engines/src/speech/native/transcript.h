// What every model's text comes to.
#pragma once

#include <string>
#include <vector>

#include "language.h"
#include "timeline.h"

// A word, or one of Whisper's tokens. It is whole UTF-8, and starts with a space if it starts a word that needs one.
struct Piece {
  std::string text;
  Span span;
  float confidence;
};

// What one model made of some speech in one language.
struct Passage {
  const char* model;
  Language language;
  float languageProbability;
  // Never empty.
  std::vector<Piece> pieces;
  // By the model's own measure, since confidence runs differently in each.
  bool isDoubtful = false;
  // The better model that would have read it, had it been there: "parakeet" or "larger".
  const char* lacked = nullptr;
};

using Transcript = std::vector<Passage>;
