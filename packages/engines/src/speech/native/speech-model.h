// What every family of speech models is to the rest of the engine. A family is a folder, and a line in models.cpp.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "account.h"

// What a model makes of some sound before it writes a word.
struct Detection {
  // For every language.
  std::vector<float> logProbabilities;
  float noSpeechProbability = 0;

  Language language() const;
  float probability() const { return probabilityOf(language()); }
  float probabilityOf(Language language) const;
  bool mayBeSpeech() const;
  // It is so clearly one language that to find no words in it is a loss.
  bool isSpeech() const;
};

constexpr float sureOfLanguage = 0.7f;

// What the sender says of a recording.
struct Hints {
  Language language = unknownLanguage;
  std::vector<Language> expected;
  bool isTraditionalChinese = false;
  std::string prompt;
  // Only a Whisper other than `turbo` can.
  bool translates = false;

  // The detection, as it stands to someone who knows what to expect.
  Detection weighed(Detection heard) const;
};

// Some of a recording that is still to be read, and what is known of it.
struct Part {
  Span span;
  Language language = unknownLanguage;
  float probability = 0;
  // What the quick models heard in its clearest stretch, if they were asked.
  Detection heard = {};
  // Else it may be noise or music.
  bool isSpeech = false;

  bool isGuess() const { return probability < sureOfLanguage; }
  Part over(Span other) const { return {other, language, probability, heard, isSpeech}; }
};

// One recording, as it is being read.
struct Job {
  Timeline& timeline;
  const Hints& hints;
  Account& account;
  // Asks a quick model whether the start of a span is speech, and in which language.
  std::function<Detection(Span)> judge;
  // The last that a model was sure of.
  Language latestLanguage = unknownLanguage;
};

class SpeechModel {
 public:
  virtual ~SpeechModel() = default;

  // Adds what it reads to the job's account, and settles those spans. Gives what it leaves for the next model, in
  // order. What the last model leaves is a loss.
  virtual std::vector<Part> read(const Part& part, Job& job) = 0;
};
