// Tells which language is spoken where.
#pragma once

#include <vector>

#include "models.h"
#include "timeline.h"

struct LanguageRun {
  Span span;
  int language;
  // That of its clearest stretch.
  float probability;
  // What the language is, if it proves to be one that Parakeet knows.
  int likeliestOfParakeet = language;

  bool isGuess() const { return probability < sureOfLanguage; }
  LanguageRun over(Span part) const { return {part, language, probability, likeliestOfParakeet}; }
};

bool parakeetKnows(int language);

// The runs follow one another with nothing left out. Noise and music get some language too, as a guess.
std::vector<LanguageRun> languagesOf(Timeline& timeline, Models& models);
