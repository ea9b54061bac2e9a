// What every model's text comes to.
#pragma once

#include <string>
#include <vector>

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
  int language;
  bool isLanguageGuess;
  // Never empty.
  std::vector<Piece> pieces;
};

using Transcript = std::vector<Passage>;

// Languages go by Whisper's numbers.
constexpr int unknownLanguage = -1;

// What is known of the sound beforehand.
struct Hints {
  int language;
  std::string prompt;
  // It is neither noise nor music.
  bool isSpeech = false;
  // Left to itself, Whisper writes Chinese in either script, and changes its mind from one window to the next.
  bool prefersSimplified = false;
};
