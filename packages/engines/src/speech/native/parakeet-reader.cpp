#include "parakeet-reader.h"

#include <algorithm>
#include <cmath>

#include "doubts.h"
#include "progress.h"

namespace {

constexpr int longestWindow = 30 * framesPerSecond;
// As much as Whisper needs to tell speech from noise.
constexpr int checkedFrames = 512;
// Parakeet is seldom this sure of its words for noise, or for a language that it lacks.
constexpr float convincing = 0.85f;
// Its nonsense mostly stays under this.
constexpr float plausible = 0.55f;
// Short of this, what sounds like another language may be an accent.
constexpr float certainOfLanguage = 0.95f;
constexpr float suspectOfNoise = 0.4f;
constexpr float surelyNoise = 0.6f;
// Parakeet hardly ever writes this many words for noise.
constexpr size_t wordsOfSpeech = 3;
// A gap is read again, and a gap in that once more.
constexpr int maxDepth = 2;

}  // namespace

void ParakeetReader::read(const LanguageRun& run) {
  if (!parakeetKnows(run.language) && run.probability >= certainOfLanguage) return leaveForWhisper(run.span, false);
  for (Span rest = run.span; rest.size() > 0;) {
    const LanguageRun window = run.over(timeline.window(rest, longestWindow));
    const Words words = wordsIn(window.span);
    account.settle(window.span);
    if (parakeetKnows(run.language)) {
      check(window, words);
    } else if (confidenceOf(words) >= convincing) {
      check({window.span, run.likeliestOfParakeet, 0}, words);
    } else {
      reconsider(window, words, 0);
    }
    account.tell();
    rest.from = window.span.to;
  }
}

ParakeetReader::Words ParakeetReader::wordsIn(Span span) {
  const std::vector<float> samples = timeline.samples(span);
  const auto placeOf = [&](double seconds) { return span.from + int(std::lround(seconds * framesPerSecond)); };
  Words words;
  for (const parakeet::Word& word : models.parakeet().transcribe(samples.data(), samples.size(), prompt)) {
    const int from = std::min(placeOf(word.start), span.to - 1);
    words.push_back({" " + word.text, {from, std::clamp(placeOf(word.end), from, span.to)}, word.confidence});
  }
  reportProgress();
  return words;
}

void ParakeetReader::check(const LanguageRun& window, const Words& words) {
  Span rest = window.span;
  for (const Span& doubt : unlikelyStretches(timeline, window.span, words)) {
    accept(window.over({rest.from, doubt.from}), words, 0);
    reconsider(window.over(doubt), wordsWithin(words, doubt), 0);
    rest.from = doubt.to;
  }
  accept(window.over(rest), words, 0);
}

// What Parakeet skips in a long window, as at a change of speaker or language, it mostly reads when given that alone.
void ParakeetReader::accept(const LanguageRun& part, const Words& all, int depth) {
  const Words words = wordsWithin(all, part.span);
  const auto keep = [&](Span span) {
    const Words own = wordsWithin(words, span);
    if (!own.empty()) account.add({"parakeet", part.language, part.isGuess(), own});
  };
  Span rest = part.span;
  for (const Span& gap : gapsIn(timeline, part.span, words)) {
    keep({rest.from, gap.from + 1});
    reconsider(part.over(gap), depth < maxDepth ? wordsIn(gap) : Words(), depth + 1);
    rest.from = gap.to;
  }
  keep(rest);
}

// Asks Whisper whether this is speech that Parakeet knows, other speech, or noise.
void ParakeetReader::reconsider(const LanguageRun& doubt, const Words& words, int depth) {
  const Span sound = timeline.trimmed(doubt.span);
  const Span checked{sound.from, std::min(sound.to, sound.from + checkedFrames)};
  const Detection found = models.whisper().detect(timeline.samples(checked), checkedFrames);
  const bool isSure = found.languageProbability >= sureOfLanguage;
  const bool isConfirmed = isSure || (found.language == doubt.language && !doubt.isGuess());
  const bool isSpeech = words.size() >= wordsOfSpeech;
  if (!isSpeech && found.noSpeechProbability > (isSure ? surelyNoise : suspectOfNoise)) {
    // A word or two in noise stay if they are likely, which takes more where Parakeet first wrote none.
    const bool isLikely = confidenceOf(words) >= (depth == 0 ? plausible : convincing);
    if (isLikely && parakeetKnows(doubt.language)) accept(doubt, words, maxDepth);
    return;
  }

  const bool isKnown = isConfirmed && parakeetKnows(found.language);
  const bool isForeign = !isKnown && (isSure || !parakeetKnows(doubt.language));
  // In a language that it knows, Parakeet's doubtful sentence is still better than Whisper's.
  const bool isKept = (isKnown && isSpeech) || confidenceOf(words) >= (isForeign ? convincing : plausible);
  if (!isKept) return leaveForWhisper(doubt.span, isSpeech);
  if (isKnown && isSure) return accept({doubt.span, found.language, found.languageProbability}, words, depth);
  accept(doubt, words, depth);
}

void ParakeetReader::leaveForWhisper(Span span, bool isSpeech) {
  account.reopen(span);
  const bool followsOn = !leftovers.empty() && leftovers.back().span.to == span.from;
  if (followsOn && leftovers.back().isSpeech == isSpeech)
    leftovers.back().span.to = span.to;
  else
    leftovers.push_back({span, isSpeech});
}
