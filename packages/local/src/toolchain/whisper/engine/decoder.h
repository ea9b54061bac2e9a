// Turns the window that the model has just heard into timed phrases.
#pragma once

#include <string>
#include <vector>

#include "model.h"

struct Phrase {
  int startFrame, endFrame;
  std::string text;
};

// What the model makes of a window before it writes a word.
struct Impression {
  int language;
  float languageProbability;
  float noSpeechProbability;
};

struct Draft {
  std::vector<Phrase> phrases;
  Tokens words;
  float meanLogProbability = 0;
  bool loops = false;
};

class Decoder {
 public:
  explicit Decoder(Model& model);

  Impression firstImpression();

  // Takes the likeliest token at each step. `frames` is how much of the window is sound.
  Draft decode(const Tokens& prompt, int language, int frames);

 private:
  void forbid(float* scores, const Tokens& written, int frames) const;
  std::vector<Phrase> phrasesOf(const Tokens& written, int frames) const;
  bool isTimestamp(whisper_token token) const { return token >= model.firstTimestamp; }

  Model& model;
  Tokens neverSpoken;
};
