#include "router.h"

#include <algorithm>

#include "languages.h"
#include "parakeet-reader.h"

// Whisper invents words in a long one. Parakeet does not, and does best with sound that is left as it was.
int longestPause(const Models& models) { return models.hasParakeet() ? 3 * framesPerSecond : framesPerSecond * 6 / 5; }

Answer transcribe(Timeline& timeline, Models& models, const Hints& hints) {
  if (!models.hasParakeet()) return {models.whisper().transcribe(timeline, timeline.whole(), hints)};

  const bool isGiven = hints.language != unknownLanguage;
  const std::vector<LanguageRun> runs =
      isGiven ? std::vector<LanguageRun>{{timeline.whole(), hints.language, 1}} : languagesOf(timeline, models);

  // All of Parakeet's work comes first, so that the large models change places once at most.
  ParakeetReader reader(timeline, models, hints.prompt);
  for (const LanguageRun& run : runs) reader.read(run);

  Answer answer{reader.transcript};
  for (const auto& [span, isSpeech] : reader.leftovers) {
    const bool hadLarger = models.hasLarger();
    // The larger model tells languages best, so it is not held to what the others found.
    const int language = isGiven && !parakeetKnows(hints.language) ? hints.language : unknownLanguage;
    const Transcript read = models.larger().transcribe(timeline, span, {language, hints.prompt, isSpeech, true});
    if (read.empty() && isSpeech) answer.unreadFrames += timeline.trimmed(span).size();
    for (const Passage& passage : read) {
      answer.transcript.push_back(passage);
      answer.lackedLarger |= !hadLarger && !parakeetKnows(passage.language);
    }
  }
  std::stable_sort(answer.transcript.begin(), answer.transcript.end(),
                   [](auto& a, auto& b) { return a.pieces.front().span.from < b.pieces.front().span.from; });
  return answer;
}
