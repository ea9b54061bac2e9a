// Turns the window that the model has just heard into timed phrases.
#pragma once

#include <string>
#include <vector>

#include "choices.h"
#include "model.h"

struct Phrase {
  int startFrame, endFrame;
  std::vector<Choice> tokens;
};

// What the model makes of a window before it writes a word.
struct Detection {
  int language;
  float languageProbability;
  float noSpeechProbability;
  // For every language.
  std::vector<float> logProbabilities;
};

struct Hypothesis {
  std::vector<Phrase> phrases;
  Tokens words;
  float meanLogProbability;
  bool endsInRepetition;
  // It got stuck in a loop or ran out of room, and holds only what came before that.
  bool isCutShort;
  // It opened a phrase and wrote nothing in it, which is how Whisper says that the window ends in mid-phrase.
  bool leftPhraseOpen;
};

class Decoder {
 public:
  static constexpr int maxPromptTokens = 200;

  explicit Decoder(Model& model);

  Detection detect();

  // A beam search that widens only where the model is in doubt. The beams share each pass over the weights.
  // `frames` is how much of the window is sound.
  Hypothesis decode(const Tokens& prompt, int language, int frames);

 private:
  struct Beam;

  float* begin(const Tokens& opening);
  float* advance(std::vector<Beam>& beams, int openingLength);
  std::vector<Beam> extend(const std::vector<Beam>& beams, float* scores) const;
  Hypothesis hypothesisOf(const Beam& beam, int frames) const;

  Model& model;
  Chooser chooser;
};
