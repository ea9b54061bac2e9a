// Turns the window that the model has just heard into timed phrases.
#pragma once

#include <string>
#include <vector>

#include "choices.h"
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

  Impression firstImpression();

  // A beam search that widens only where the model is in doubt. The readings share each pass over the weights.
  // `frames` is how much of the window is sound.
  Draft decode(const Tokens& prompt, int language, int frames);

 private:
  struct Reading;

  float* begin(const Tokens& opening);
  float* advance(std::vector<Reading>& readings, int openingLength);
  std::vector<Reading> extend(const std::vector<Reading>& readings, float* scores) const;
  Draft draftOf(const Reading& reading, int frames) const;

  Model& model;
  Chooser chooser;
};
