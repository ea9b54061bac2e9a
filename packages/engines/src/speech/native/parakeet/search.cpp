#include "search.h"

#include <cmath>

namespace parakeet {
namespace {

// As in the model's own configuration.
constexpr int maxTokensPerFrame = 10;
constexpr size_t maxReadings = 8;
// How far behind the best a reading may fall, in the logarithm of a probability.
constexpr float margin = 8;
// Two readings that agree on this many tokens will go on alike, so the worse one is dropped.
constexpr size_t tokensToAgree = 3;

struct Reading {
  std::vector<Emission> emissions;
  const Names::Node* name;
  // It lacks `unremembered`, unless that is -1. Most readings are dropped before they are worth that work.
  std::shared_ptr<const Decoder::Memory> memory;
  int unremembered = blank;
  int frame = 0, tokensInFrame = 0;
  float score = 0;

  float settledScore() const { return score + Names::settle(name); }
};

bool goOnAlike(const Reading& a, const Reading& b) {
  const auto end = [](const Reading& r) { return r.emissions.rbegin() + std::min(tokensToAgree, r.emissions.size()); };
  const auto isSame = [](const Emission& x, const Emission& y) { return x.token == y.token; };
  return a.frame == b.frame && a.name == b.name &&
         std::equal(a.emissions.rbegin(), end(a), b.emissions.rbegin(), end(b), isSame);
}

Reading extended(Reading reading, int token, const Decoder::Prediction& prediction, const Names::Move& move) {
  reading.score += prediction.scores[token] + prediction.durationScore + move.gain;
  reading.name = move.to;
  if (token != blank) {
    reading.emissions.push_back({token, reading.frame, prediction.duration, std::exp(prediction.scores[token])});
    reading.unremembered = token;
  }
  const bool mustMove = token == blank || ++reading.tokensInFrame == maxTokensPerFrame;
  const int step = std::max(prediction.duration, int(mustMove));
  reading.frame += step;
  if (step > 0) reading.tokensInFrame = 0;
  return reading;
}

void expand(Reading reading, Decoder& decoder, const Frames& frames, const Names& names, std::vector<Reading>& into) {
  if (reading.unremembered >= 0) reading.memory = decoder.remember(*reading.memory, reading.unremembered);
  reading.unremembered = -1;
  const Decoder::Prediction prediction = decoder.predict(*reading.memory, frames[reading.frame]);
  const auto consider = [&](int token) {
    if (token == prediction.best) return;
    const Names::Move move = names.follow(reading.name, token);
    if (prediction.scores[token] + move.gain < prediction.scores[prediction.best] - margin) return;
    into.push_back(extended(reading, token, prediction, move));
  };
  for (const auto& [token, _] : names.root()->next) consider(token);
  if (reading.name != names.root()) {
    for (const auto& [token, _] : reading.name->next) consider(token);
    consider(blank);
  }
  const Names::Move move = names.follow(reading.name, prediction.best);
  into.push_back(extended(std::move(reading), prediction.best, prediction, move));
}

// A name's bonus is only lent, so the reading that would win without it is never dropped.
void prune(std::vector<Reading>& readings) {
  const auto safest = std::max_element(readings.begin(), readings.end(), [](const Reading& a, const Reading& b) {
    return a.settledScore() < b.settledScore();
  });
  std::iter_swap(readings.begin(), safest);
  std::sort(readings.begin() + 1, readings.end(), [](const Reading& a, const Reading& b) { return a.score > b.score; });
  const float floor = readings[0].settledScore() - margin;
  std::vector<Reading> kept;
  for (Reading& reading : readings) {
    if (kept.size() == maxReadings || reading.score < floor) break;
    const auto isAlike = [&](const Reading& other) { return goOnAlike(reading, other); };
    if (std::none_of(kept.begin(), kept.end(), isAlike)) kept.push_back(std::move(reading));
  }
  readings = std::move(kept);
}

}  // namespace

std::vector<Emission> search(Decoder& decoder, const Frames& frames, const Names& names) {
  std::vector<Reading> readings{{{}, names.root(), std::make_shared<Decoder::Memory>()}};
  for (;; prune(readings)) {
    const auto hindmost = std::min_element(readings.begin(), readings.end(),
                                           [](const Reading& a, const Reading& b) { return a.frame < b.frame; });
    if (hindmost->frame >= frames.count) return readings[0].emissions;
    Reading reading = std::move(*hindmost);
    readings.erase(hindmost);
    expand(std::move(reading), decoder, frames, names, readings);
  }
}

}  // namespace parakeet
