#include "router.h"

#include "languages.h"
#include "parakeet-reader.h"

// Whisper invents words in a long one. Parakeet does not, and does best with sound that is left as it was.
int longestPause(const Models& models) { return models.hasParakeet() ? 3 * framesPerSecond : framesPerSecond * 6 / 5; }

void transcribe(Timeline& timeline, Models& models, const Hints& hints, Account& account) {
  const auto take = [&](Span span, const Transcript& read) {
    for (const Passage& passage : read) account.add(passage);
    account.settle(span);
    account.tell();
  };
  if (!models.hasParakeet()) return models.whisper().transcribe(timeline, timeline.whole(), hints, take);

  const bool isGiven = hints.language != unknownLanguage;
  const std::vector<LanguageRun> runs =
      isGiven ? std::vector<LanguageRun>{{timeline.whole(), hints.language, 1}} : languagesOf(timeline, models);

  // All of Parakeet's work comes first, so that the large models change places once at most.
  ParakeetReader reader(timeline, models, hints.prompt, account);
  for (const LanguageRun& run : runs) reader.read(run);

  for (const auto& [span, isSpeech] : reader.leftovers) {
    const bool hadLarger = models.hasLarger();
    bool hasWords = false;
    const auto takeLeftover = [&](Span part, const Transcript& read) {
      hasWords |= !read.empty();
      for (const Passage& passage : read) account.lackedLarger |= !hadLarger && !parakeetKnows(passage.language);
      take(part, read);
    };
    // The larger model tells languages best, so it is not held to what the others found.
    const int language = isGiven && !parakeetKnows(hints.language) ? hints.language : unknownLanguage;
    models.larger().transcribe(timeline, span, {language, hints.prompt, isSpeech, true}, takeLeftover);
    if (isSpeech && !hasWords) account.giveUpOn(span);
  }
}
