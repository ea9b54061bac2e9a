#include "choices.h"

#include <algorithm>
#include <cmath>

#include "../recording.h"

namespace whisper {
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

Chooser::Chooser(const Vocabulary& vocabulary) : vocabulary(vocabulary) {
  // These open notes such as [BLANK_AUDIO], (music) and *laughs*, or mark a song or a change of speaker.
  for (Token token = 0; token < vocabulary.end; token++) {
    const std::string& text = vocabulary.text(token);
    const bool isNote = text.find_first_of("[](){}<>*_#") != std::string::npos;
    const bool isMusic = text.find("\xe2\x99") != std::string::npos;
    if (text.empty() || isNote || isMusic) neverSpoken.push_back(token);
  }
}

std::vector<Choice> Chooser::choices(float* scores, const Tokens& written, float margin) const {
  float* timestamps = scores + vocabulary.firstTimestamp;
  float* last = scores + vocabulary.size;
  // Taken before anything is forbidden, so that words forced on a model that meant to write "(music)" score badly.
  float total = logSum(scores, last);
  forbid(scores, written);
  // The first token is another matter: that we insist on timestamps says nothing about the sound.
  if (written.empty()) total = logSum(scores, last);

  // The chance of a timestamp is spread over its neighbours, so they compete with the words as one.
  const float timestampScore = logSum(timestamps, last);
  const float least = std::max(timestampScore, highest(scores, vocabulary.firstTimestamp)) - margin;
  std::vector<Choice> choices;
  for (Token token = 0; token <= vocabulary.end; token++) {
    if (scores[token] >= least) choices.push_back({token, scores[token] - total});
  }
  if (timestampScore >= least) {
    choices.push_back({Token(std::max_element(timestamps, last) - scores), timestampScore - total});
  }
  return choices;
}

// Keeps the output in the form that Whisper was trained on: phrases, each between two timestamps that never go back.
void Chooser::forbid(float* scores, const Tokens& written) const {
  const auto forbidRange = [&](int from, int to) { std::fill(scores + from, scores + to, -INFINITY); };
  const auto isTimestamp = [&](Token token) { return vocabulary.isTimestamp(token); };
  for (Token token : neverSpoken) scores[token] = -INFINITY;
  forbidRange(vocabulary.end + 1, vocabulary.firstTimestamp);

  if (written.empty()) {
    forbidRange(0, vocabulary.firstTimestamp);
    forbidRange(vocabulary.firstTimestamp + framesPerSecond + 1, vocabulary.size);
    return;
  }
  const Token latest = *std::find_if(written.rbegin(), written.rend(), isTimestamp);
  const bool isInPhrase = !isTimestamp(written.back());
  const bool opensPhrase = written.size() == 1 || isTimestamp(written.end()[-2]);
  if (isInPhrase) {
    forbidRange(vocabulary.firstTimestamp, latest + 1);
  } else if (opensPhrase) {
    forbidRange(vocabulary.firstTimestamp, vocabulary.size);
  } else {
    forbidRange(0, vocabulary.end);
    forbidRange(vocabulary.firstTimestamp, latest);
  }
}

}  // namespace whisper
