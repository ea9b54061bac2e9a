#include "decoder.h"

#include <algorithm>
#include <cmath>

#include "recording.h"

namespace {

constexpr int maxTokens = 330;

// The logarithm of the sum of the exponentials. Scores far below the best add nothing, and nearly all of them are.
float logSum(const float* first, const float* last) {
  const float best = *std::max_element(first, last);
  if (best == -INFINITY) return best;
  float sum = 0;
  for (const float* score = first; score < last; score++) {
    if (*score > best - 12) sum += std::exp(*score - best);
  }
  return best + std::log(sum);
}

// Whether the text ends in the same run of tokens over and over, for longer than people repeat themselves.
bool endsInLoop(const Tokens& words) {
  const int count = int(words.size());
  for (int period = 1; period <= count / 2; period++) {
    int repeated = 0;
    while (repeated + period < count && words[count - 1 - repeated] == words[count - 1 - repeated - period]) repeated++;
    if (repeated >= std::max(period, 12)) return true;
  }
  return false;
}

}  // namespace

Decoder::Decoder(Model& model) : model(model) {
  // These open notes such as [BLANK_AUDIO], (music) and *laughs*, or mark a song or a change of speaker.
  for (whisper_token token = 0; token < model.end; token++) {
    const std::string text = model.text(token);
    const bool isNote = text.find_first_of("[](){}<>*_#") != std::string::npos;
    if (text.empty() || isNote || text.find("\xe2\x99") != std::string::npos) neverSpoken.push_back(token);
  }
}

Impression Decoder::firstImpression() {
  const float* scores = model.predict({whisper_token_sot(model.context)}, 0);
  const float* languages = scores + whisper_token_lang(model.context, 0);
  const float* languagesEnd = scores + whisper_token_translate(model.context);
  const float* best = std::max_element(languages, languagesEnd);
  const float noSpeech = scores[whisper_token_nosp(model.context)] - logSum(scores, scores + model.vocabularySize);
  return {int(best - languages), std::exp(*best - logSum(languages, languagesEnd)), std::exp(noSpeech)};
}

Draft Decoder::decode(const Tokens& prompt, int language, int frames) {
  whisper_context* context = model.context;
  Tokens next = prompt;
  if (!prompt.empty()) next.insert(next.begin(), whisper_token_prev(context));
  next.insert(next.end(), {whisper_token_sot(context), whisper_token_lang(context, language), whisper_token_transcribe(context)});

  Draft draft;
  Tokens written;
  float logProbability = 0;
  for (int past = 0;;) {
    float* scores = model.predict(next, past);
    past += int(next.size());
    forbid(scores, written, frames);

    // The chance of a timestamp is spread over its neighbours, so they compete with the best word as one.
    float* timestamps = scores + model.firstTimestamp;
    float* last = scores + model.vocabularySize;
    const float* best = std::max_element(scores, timestamps);
    if (logSum(timestamps, last) > *best) best = std::max_element(timestamps, last);
    const auto token = whisper_token(best - scores);
    if (token == model.end) break;

    written.push_back(token);
    if (!isTimestamp(token)) {
      draft.words.push_back(token);
      logProbability += *best - logSum(scores, last);
    }
    draft.loops = endsInLoop(draft.words) || written.size() >= maxTokens;
    const bool reachedEnd = !draft.words.empty() && token - model.firstTimestamp >= frames - 5;
    if (draft.loops || reachedEnd) break;
    next = {token};
  }
  draft.phrases = phrasesOf(written, frames);
  draft.meanLogProbability = logProbability / std::max<size_t>(1, draft.words.size());
  return draft;
}

// Keeps the output in the form that Whisper was trained on: phrases, each between two timestamps that never go back.
void Decoder::forbid(float* scores, const Tokens& written, int frames) const {
  const auto forbidRange = [&](int from, int to) { std::fill(scores + from, scores + std::max(from, to), -INFINITY); };
  for (whisper_token token : neverSpoken) scores[token] = -INFINITY;
  forbidRange(model.end + 1, model.firstTimestamp);

  const size_t count = written.size();
  if (count == 0) {
    forbidRange(0, model.firstTimestamp);
    forbidRange(model.firstTimestamp + framesPerSecond + 1, model.vocabularySize);
    return;
  }
  const whisper_token latest = *std::find_if(written.rbegin(), written.rend(), [&](auto t) { return isTimestamp(t); });
  if (!isTimestamp(written.back())) {
    forbidRange(model.firstTimestamp, latest + 1);
  } else if (count == 1 || isTimestamp(written[count - 2])) {
    forbidRange(model.firstTimestamp, model.vocabularySize);
  } else {
    forbidRange(0, model.end);
    forbidRange(model.firstTimestamp, latest);
  }
}

std::vector<Phrase> Decoder::phrasesOf(const Tokens& written, int frames) const {
  std::vector<Phrase> phrases;
  Phrase open{0, frames, ""};
  for (whisper_token token : written) {
    if (!isTimestamp(token)) {
      open.text += model.text(token);
      continue;
    }
    const int frame = std::min(token - model.firstTimestamp, frames);
    if (!open.text.empty()) phrases.push_back({open.startFrame, frame, open.text});
    open = {frame, frames, ""};
  }
  if (!open.text.empty()) phrases.push_back(open);
  return phrases;
}
