#include "reader.h"

#include <algorithm>
#include <cmath>

#include "../doubts.h"
#include "../progress.h"

namespace parakeet {
namespace {

constexpr int longestWindow = 30 * framesPerSecond;
// Parakeet is seldom this sure of its words for noise, or for a language that it lacks.
constexpr float convincing = 0.85f;
// Its nonsense mostly stays under this.
constexpr float plausible = 0.55f;
// With this chance for one of its languages, what sounds like another may be an accent.
constexpr float possibleAccent = 0.02f;
constexpr int shortestGap = framesPerSecond * 2 / 5;
// Parakeet hardly ever writes this many words for noise.
constexpr size_t wordsOfSpeech = 3;
// A gap is read again, and a gap in that once more.
constexpr int maxDepth = 2;

Language likeliestKnown(const Detection& heard) {
  Language best = languageOf("en");
  for (Language language = 0; language < Language(heard.logProbabilities.size()); language++) {
    if (knows(language) && heard.probabilityOf(language) > heard.probabilityOf(best)) best = language;
  }
  return best;
}

// The reading of one part.
struct Reading {
  using Words = std::vector<Piece>;

  void read(const Part& run);
  Words wordsIn(Span span);
  void check(const Part& window, const Words& words);
  void accept(const Part& part, const Words& words, int depth);
  void reconsider(const Part& doubt, const Words& words, int depth);

  Parakeet& network;
  Job& job;
  Timeline& timeline = job.timeline;
  Account& account = job.account;
  std::vector<Part> leftovers = {};
};

void Reading::read(const Part& run) {
  for (Span rest = run.span; rest.size() > 0;) {
    const Part window = run.over(timeline.window(rest, longestWindow));
    const Words words = wordsIn(window.span);
    account.settle(window.span);
    if (knows(run.language)) {
      check(window, words);
    } else if (confidenceOf(words) >= convincing) {
      check({window.span, likeliestKnown(run.heard), 0}, words);
    } else {
      reconsider(window, words, 0);
    }
    account.tell();
    rest.from = window.span.to;
  }
}

Reading::Words Reading::wordsIn(Span span) {
  const std::vector<float> samples = timeline.samples(span);
  const auto placeOf = [&](double seconds) { return span.from + int(std::lround(seconds * framesPerSecond)); };
  Words words;
  for (const Word& word : network.transcribe(samples.data(), samples.size(), job.hints.prompt)) {
    const int from = std::min(placeOf(word.start), span.to - 1);
    words.push_back({" " + word.text, {from, std::clamp(placeOf(word.end), from, span.to)}, word.confidence});
  }
  reportProgress();
  return words;
}

void Reading::check(const Part& window, const Words& words) {
  Span rest = window.span;
  for (const Span& doubt : unlikelyStretches(timeline, window.span, words)) {
    accept(window.over({rest.from, doubt.from}), words, 0);
    reconsider(window.over(doubt), wordsWithin(words, doubt), 0);
    rest.from = doubt.to;
  }
  accept(window.over(rest), words, 0);
}

// What Parakeet skips in a long window, as at a change of speaker or language, it mostly reads when given that alone.
void Reading::accept(const Part& part, const Words& all, int depth) {
  const Words words = wordsWithin(all, part.span);
  const auto keep = [&](Span span) {
    const Words own = wordsWithin(words, span);
    if (!own.empty()) account.add({"parakeet", part.language, part.probability, own, confidenceOf(own) < plausible});
  };
  Span rest = part.span;
  for (const Span& gap : gapsIn(timeline, part.span, words, shortestGap)) {
    keep({rest.from, gap.from + 1});
    reconsider(part.over(gap), depth < maxDepth ? wordsIn(gap) : Words(), depth + 1);
    rest.from = gap.to;
  }
  keep(rest);
}

// Asks Whisper whether this is speech that Parakeet knows, other speech, or noise.
void Reading::reconsider(const Part& doubt, const Words& words, int depth) {
  const Detection heard = job.judge(doubt.span),
                  found = job.hints.language == unknownLanguage ? job.hints.weighed(heard) : heard;
  const bool isSure = found.probability() >= sureOfLanguage;
  const bool isConfirmed = isSure || (found.language() == doubt.language && !doubt.isGuess());
  const bool isSpeech = words.size() >= wordsOfSpeech;
  if (!isSpeech && !heard.mayBeSpeech()) {
    // A word or two in noise stay if they are likely, which takes more where Parakeet first wrote none.
    const bool isLikely = confidenceOf(words) >= (depth == 0 ? plausible : convincing);
    if (isLikely && knows(doubt.language)) accept(doubt, words, maxDepth);
    return;
  }

  const bool isKnown = isConfirmed && knows(found.language());
  const bool isForeign = !isKnown && (isSure || !knows(doubt.language));
  // In a language that it knows, Parakeet's doubtful sentence is still better than Whisper's.
  const bool isKept = (isKnown && isSpeech) || confidenceOf(words) >= (isForeign ? convincing : plausible);
  if (isKept)
    return accept(isKnown && isSure ? Part{doubt.span, found.language(), found.probability()} : doubt, words, depth);
  account.reopen(doubt.span);
  leftovers.push_back({doubt.span, found.language(), found.probability(), heard, isSpeech || heard.isSpeech()});
}

}  // namespace

bool knows(Language language) {
  constexpr std::string_view known = "bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk";
  return language != unknownLanguage && known.find(codeOf(language)) != known.npos;
}

bool Reader::mayKnow(const Part& part) {
  return knows(part.language) || (!part.heard.logProbabilities.empty() &&
                                  part.heard.probabilityOf(likeliestKnown(part.heard)) >= possibleAccent);
}

std::vector<Part> Reader::read(const Part& part, Job& job) {
  Reading reading{network, job};
  reading.read(part);
  return reading.leftovers;
}

}  // namespace parakeet
