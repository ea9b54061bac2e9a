#include "speech-model.h"

#include <algorithm>
#include <cmath>

namespace {

// In log probability. Another language must sound 150 times as likely as an expected one.
constexpr float meritOfExpected = 5;
// An accent can mislead a model, and that is why people name their language.
constexpr float meritOfGiven = 8;

}  // namespace

Language Detection::language() const {
  return Language(std::max_element(logProbabilities.begin(), logProbabilities.end()) - logProbabilities.begin());
}

float Detection::probabilityOf(Language language) const {
  return size_t(language) < logProbabilities.size() ? std::exp(logProbabilities[language]) : 0;
}

bool Detection::mayBeSpeech() const {
  return noSpeechProbability <= (probability() >= sureOfLanguage ? 0.6f : 0.4f) || isSpeech();
}

bool Detection::isSpeech() const { return probability() >= 0.85f && !isHeardInNoise(language()); }

Detection Hints::weighed(Detection heard) const {
  const auto isExpected = [&](Language one) {
    return one == language || std::find(expected.begin(), expected.end(), one) != expected.end();
  };
  std::vector<float>& scores = heard.logProbabilities;
  const Language count = Language(scores.size());
  float total = 0;
  for (Language own = 0; own < count; own++) {
    if (!isExpected(own)) continue;
    // Hindi and Urdu differ in writing far more than in sound, so there the sound never says otherwise.
    for (Language other = 0; other < count; other++) {
      if (isExpected(other) || !soundAlike(own, other)) continue;
      scores[own] = std::log(std::exp(scores[own]) + std::exp(scores[other]) + 1e-30f);
      scores[other] = -50;
    }
    scores[own] += own == language ? meritOfGiven : meritOfExpected;
  }
  for (float score : scores) total += std::exp(score);
  for (float& score : scores) score -= std::log(total);
  return heard;
}
