#include "search.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace whisper {
namespace {

constexpr size_t maxPromptTokens = 200;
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

struct Beam {
  // That of its last token, once the decoder has had it.
  const Decoder::Node* node;
  size_t plausibleWords;
  std::vector<Written> written = {};
  Tokens tokens = {}, words = {};
  float logProbability = 0;

  // People do say things again. It is the model that is stuck only if there was no time to say it all.
  int loopLength() const { return words.size() > plausibleWords ? repeatedLength(words) : 0; }
  bool isCutShort() const { return node->position + 2 >= textPositions || loopLength() > 0; }
  float mean() const { return logProbability / tokens.size(); }
  // Repeating itself is what a model is surest of, so that must not count in a beam's favour.
  float merit() const { return mean() - (loopLength() > 0 ? 1 : 0); }
};

// The best beams that are one token longer, the very best first.
std::vector<Beam> extend(const std::vector<Beam>& beams, Model& model) {
  std::vector<std::pair<const Beam*, Choice>> candidates;
  for (size_t i = 0; i < beams.size(); i++) {
    for (const Choice& choice : model.chooser.choices(model.decoder.scores(int(i)), beams[i].tokens, margin)) {
      candidates.push_back({&beams[i], choice});
    }
  }
  if (candidates.empty()) throw std::runtime_error("the model gave no usable scores");
  const auto totalOf = [](const auto& candidate) {
    return candidate.first->logProbability + candidate.second.logProbability;
  };
  std::stable_sort(candidates.begin(), candidates.end(), [&](auto& a, auto& b) { return totalOf(a) > totalOf(b); });

  const Tokens& leader = candidates.front().first->tokens;
  const auto settled = leader.end() - std::min<int>(patience, leader.size());
  std::vector<Beam> longer;
  for (const auto& candidate : candidates) {
    const auto& [parent, choice] = candidate;
    if (longer.size() == beamWidth || totalOf(candidate) < totalOf(candidates.front()) - margin) break;
    if (!std::equal(leader.begin(), settled, parent->tokens.begin())) continue;
    Beam& beam = longer.emplace_back(*parent);
    beam.logProbability = totalOf(candidate);
    beam.written.push_back({choice.token, choice.logProbability, parent->node});
    beam.tokens.push_back(choice.token);
    if (choice.token < model.vocabulary.end) beam.words.push_back(choice.token);
  }
  return longer;
}

Hypothesis hypothesisOf(const Beam& beam, const Vocabulary& vocabulary) {
  Hypothesis hypothesis{beam.written, beam.mean(), beam.isCutShort()};
  for (int looped = beam.loopLength(); looped > 0; hypothesis.written.pop_back()) {
    looped -= hypothesis.written.back().token < vocabulary.end;
  }
  return hypothesis;
}

}  // namespace

Hypothesis search(Model& model, const Tokens& prompt, Language language, bool translates, int frames) {
  const Vocabulary& vocabulary = model.vocabulary;
  Tokens opening(prompt.end() - std::min(maxPromptTokens, prompt.size()), prompt.end());
  if (!prompt.empty()) opening.insert(opening.begin(), vocabulary.previous);
  const Token task = translates ? vocabulary.translate : vocabulary.transcribe;
  opening.insert(opening.end(), {vocabulary.start, vocabulary.of(language), task});

  std::vector<Beam> open{{model.decoder.begin(opening), size_t(plausibleTokensPerSecond * frames / framesPerSecond)}};
  std::vector<Beam> finished;
  while (true) {
    const std::vector<Beam> longer = extend(open, model);
    open.clear();
    for (const Beam& beam : longer) {
      const Token last = beam.tokens.back();
      const bool reachedEnd = !beam.words.empty() && last >= vocabulary.firstTimestamp + frames - 5;
      (last == vocabulary.end || reachedEnd || beam.isCutShort() ? finished : open).push_back(beam);
    }
    const auto isFarAhead = [&](const Beam& beam) {
      return beam.logProbability > open.front().logProbability + margin;
    };
    if (open.empty() || std::any_of(finished.begin(), finished.end(), isFarAhead)) break;

    std::vector<Decoder::Step> steps;
    for (const Beam& beam : open) steps.push_back({beam.tokens.back(), beam.node});
    const std::vector<const Decoder::Node*> nodes = model.decoder.advance(steps);
    for (size_t i = 0; i < open.size(); i++) open[i].node = nodes[i];
  }
  const auto byMerit = [](const Beam& a, const Beam& b) { return a.merit() < b.merit(); };
  return hypothesisOf(*std::max_element(finished.begin(), finished.end(), byMerit), vocabulary);
}

}  // namespace whisper
