#include "decoder.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "../recording.h"

namespace {

constexpr size_t maxTokens = 224;
constexpr size_t beamWidth = 5;
// A rival to the best beam is dropped once it is this far behind in log probability,
constexpr float margin = 2.5;
// or once it has had this many tokens in which to overtake it.
constexpr int patience = 8;

// More than brisk speech needs in most languages.
constexpr int plausibleTokensPerSecond = 6;

// How many of the last tokens only repeat those before them, if that is more than a few words.
int repeatedLength(const Tokens& words) {
  const int count = int(words.size());
  for (int period = 1; period <= count / 2; period++) {
    const auto different = std::mismatch(words.rbegin() + period, words.rend(), words.rbegin()).second;
    const int repeated = int(different - words.rbegin());
    if (repeated >= std::max(period, 16)) return repeated;
  }
  return 0;
}

}  // namespace

struct Decoder::Beam {
  // Under which the decoder remembers the tokens before the last.
  int id = 0;
  Tokens written, words;
  // The log probability of each prefix of `written`.
  std::vector<float> totals;
  float logProbability = 0;
  size_t plausibleWords = 0;

  // People do say things again. It is the model that is stuck only if there was no time to say it all.
  int loopLength() const { return words.size() > plausibleWords ? repeatedLength(words) : 0; }
  bool isCutShort() const { return written.size() == maxTokens || loopLength() > 0; }
  float mean() const { return logProbability / written.size(); }
  // Repeating itself is what a model is surest of, so that must not count in a beam's favour.
  float merit() const { return mean() - (loopLength() > 0 ? 1 : 0); }
};

Decoder::Decoder(Model& model) : model(model), chooser(model) {
  if (!internals::reserve(model.context, maxPromptTokens + 4 + beamWidth * maxTokens)) {
    throw std::runtime_error("there is not enough memory for the decoder");
  }
}

Detection Decoder::detect() {
  const float* scores = begin({whisper_token_sot(model.context)});
  const float* languages = scores + whisper_token_lang(model.context, 0);
  const float* languagesEnd = scores + whisper_token_translate(model.context);
  const float* best = std::max_element(languages, languagesEnd);
  const float noSpeech = scores[whisper_token_nosp(model.context)] - logSum(scores, scores + model.vocabularySize);
  const float total = logSum(languages, languagesEnd);
  Detection detection{int(best - languages), std::exp(*best - total), std::exp(noSpeech), {languages, languagesEnd}};
  for (float& score : detection.logProbabilities) score -= total;
  return detection;
}

Hypothesis Decoder::decode(const Tokens& prompt, int language, int frames) {
  Tokens opening = prompt;
  if (!prompt.empty()) opening.insert(opening.begin(), whisper_token_prev(model.context));
  opening.push_back(whisper_token_sot(model.context));
  opening.push_back(whisper_token_lang(model.context, language));
  opening.push_back(whisper_token_transcribe(model.context));

  std::vector<Beam> open(1), finished;
  open.front().plausibleWords = plausibleTokensPerSecond * frames / framesPerSecond;
  for (float* scores = begin(opening);; scores = advance(open, int(opening.size()))) {
    const std::vector<Beam> longer = extend(open, scores);
    open.clear();
    for (const Beam& beam : longer) {
      const whisper_token last = beam.written.back();
      const bool reachedEnd = !beam.words.empty() && last >= model.firstTimestamp + frames - 5;
      (last == model.end || reachedEnd || beam.isCutShort() ? finished : open).push_back(beam);
    }
    const auto isFarAhead = [&](const Beam& beam) {
      return beam.logProbability > open.front().logProbability + margin;
    };
    if (open.empty() || std::any_of(finished.begin(), finished.end(), isFarAhead)) break;
  }
  const auto byMerit = [](const Beam& a, const Beam& b) { return a.merit() < b.merit(); };
  return hypothesisOf(*std::max_element(finished.begin(), finished.end(), byMerit), frames);
}

// Starts afresh, with these tokens as beam 0, and gives the scores for the next one.
float* Decoder::begin(const Tokens& opening) {
  internals::forgetBeam(model.context, internals::everyBeam);
  std::vector<internals::Step> steps;
  for (whisper_token token : opening) steps.push_back({token, int(steps.size()), 0, false});
  steps.back().wantsScores = true;
  return model.predict(steps) + (steps.size() - 1) * model.vocabularySize;
}

// Feeds the decoder each beam's last token. Two may share a parent, so all move to the other half of the ids.
float* Decoder::advance(std::vector<Beam>& beams, int openingLength) {
  const int length = int(beams.front().written.size());
  const int firstNewId = length % 2 * beamWidth, firstOldId = beamWidth - firstNewId;
  std::vector<internals::Step> steps;
  for (Beam& beam : beams) {
    const int id = firstNewId + int(steps.size());
    internals::copyBeam(model.context, beam.id, id);
    beam.id = id;
    steps.push_back({beam.written.back(), openingLength + length - 1, id, true});
  }
  for (size_t i = 0; i < beamWidth; i++) internals::forgetBeam(model.context, firstOldId + i);
  return model.predict(steps);
}

// The best beams that are one token longer, the very best first.
std::vector<Decoder::Beam> Decoder::extend(const std::vector<Beam>& beams, float* scores) const {
  std::vector<std::pair<const Beam*, Choice>> candidates;
  for (const Beam& beam : beams) {
    for (const Choice& choice : chooser.choices(scores, beam.written, margin)) {
      candidates.push_back({&beam, {choice.token, beam.logProbability + choice.logProbability}});
    }
    scores += model.vocabularySize;
  }
  if (candidates.empty()) throw std::runtime_error("the model gave no usable scores");
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const auto& a, const auto& b) { return a.second.logProbability > b.second.logProbability; });

  const Tokens& leader = candidates.front().first->written;
  const auto settled = leader.end() - std::min<int>(patience, leader.size());
  std::vector<Beam> longer;
  for (const auto& [parent, choice] : candidates) {
    if (longer.size() == beamWidth || choice.logProbability < candidates.front().second.logProbability - margin) break;
    if (!std::equal(leader.begin(), settled, parent->written.begin())) continue;
    Beam& beam = longer.emplace_back(*parent);
    beam.logProbability = choice.logProbability;
    beam.written.push_back(choice.token);
    beam.totals.push_back(choice.logProbability);
    if (choice.token < model.end) beam.words.push_back(choice.token);
  }
  return longer;
}

Hypothesis Decoder::hypothesisOf(const Beam& beam, int frames) const {
  Hypothesis hypothesis{{}, {}, beam.mean(), repeatedLength(beam.words) > 0, beam.isCutShort(), false};
  const size_t soundWords = beam.words.size() - beam.loopLength();
  Phrase phrase{0, frames, {}};
  for (size_t i = 0; i < beam.written.size(); i++) {
    const whisper_token token = beam.written[i];
    if (model.isTimestamp(token)) {
      const int frame = std::min(token - model.firstTimestamp, frames);
      hypothesis.leftPhraseOpen = phrase.tokens.empty();
      if (!phrase.tokens.empty()) hypothesis.phrases.push_back({phrase.startFrame, frame, phrase.tokens});
      phrase = {frame, frames, {}};
    } else if (hypothesis.words.size() < soundWords) {
      hypothesis.words.push_back(token);
      hypothesis.leftPhraseOpen = false;
      // A timestamp always comes first.
      if (token != model.end) phrase.tokens.push_back({token, beam.totals[i] - beam.totals[i - 1]});
    }
  }
  // A phrase that was cut short has no known end, so it is left to be heard again, unless it is all that there is.
  if (!phrase.tokens.empty() && (!hypothesis.isCutShort || hypothesis.phrases.empty())) {
    hypothesis.phrases.push_back(phrase);
  }
  return hypothesis;
}
