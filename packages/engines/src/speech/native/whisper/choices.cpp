#include "choices.h"

#include <algorithm>
#include <cmath>

#include "../recording.h"

namespace {

float highest(const float* scores, int count) {
  float best = -INFINITY;
#pragma omp simd reduction(max : best)
  for (int i = 0; i < count; i++) best = std::max(best, scores[i]);
  return best;
}

}  // namespace

float logSum(const float* first, const float* last) {
  const float best = highest(first, int(last - first));
  float sum = 0;
  // Scores far below the best add nothing, and nearly all of them are.
  for (const float* score = first; score < last; score++) {
    if (*score > best - 12) sum += std::exp(*score - best);
  }
  return best + std::log(sum);
}

Chooser::Chooser(const Model& model) : model(model) {
  // These open notes such as [BLANK_AUDIO], (music) and *laughs*, or mark a song or a change of speaker.
  for (whisper_token token = 0; token < model.end; token++) {
    const std::string text = model.text(token);
    const bool isNote = text.find_first_of("[](){}<>*_#") != std::string::npos;
    const bool isMusic = text.find("\xe2\x99") != std::string::npos;
    if (text.empty() || isNote || isMusic) neverSpoken.push_back(token);
  }
}

std::vector<Choice> Chooser::choices(float* scores, const Tokens& written, float margin) const {
  float* timestamps = scores + model.firstTimestamp;
  float* last = scores + model.vocabularySize;
  // Taken before anything is forbidden, so that words forced on a model that meant to write "(music)" score badly.
  float total = logSum(scores, last);
  forbid(scores, written);
  // The first token is another matter: that we insist on timestamps says nothing about the sound.
  if (written.empty()) total = logSum(scores, last);

  // The chance of a timestamp is spread over its neighbours, so they compete with the words as one.
  const float timestampScore = logSum(timestamps, last);
  const float least = std::max(timestampScore, highest(scores, model.firstTimestamp)) - margin;
  std::vector<Choice> choices;
  for (whisper_token token = 0; token <= model.end; token++) {
    if (scores[token] >= least) choices.push_back({token, scores[token] - total});
  }
  if (timestampScore >= least) {
    choices.push_back({whisper_token(std::max_element(timestamps, last) - scores), timestampScore - total});
  }
  return choices;
}

// Keeps the output in the form that Whisper was trained on: phrases, each between two timestamps that never go back.
void Chooser::forbid(float* scores, const Tokens& written) const {
  const auto forbidRange = [&](int from, int to) { std::fill(scores + from, scores + to, -INFINITY); };
  const auto isTimestamp = [&](whisper_token token) { return model.isTimestamp(token); };
  for (whisper_token token : neverSpoken) scores[token] = -INFINITY;
  forbidRange(model.end + 1, model.firstTimestamp);

  if (written.empty()) {
    forbidRange(0, model.firstTimestamp);
    forbidRange(model.firstTimestamp + framesPerSecond + 1, model.vocabularySize);
    return;
  }
  const whisper_token latest = *std::find_if(written.rbegin(), written.rend(), isTimestamp);
  const bool isInPhrase = !isTimestamp(written.back());
  const bool opensPhrase = written.size() == 1 || isTimestamp(written.end()[-2]);
  if (isInPhrase) {
    forbidRange(model.firstTimestamp, latest + 1);
  } else if (opensPhrase) {
    forbidRange(model.firstTimestamp, model.vocabularySize);
  } else {
    forbidRange(0, model.end);
    forbidRange(model.firstTimestamp, latest);
  }
}
