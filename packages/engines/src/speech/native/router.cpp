#include "router.h"

#include "language-parts.h"
#include "progress.h"

namespace {

// As much as a judge needs to hear.
constexpr int judgedFrames = 10 * framesPerSecond;

// Neighbours in one language are best read together, and so are two that the quick models could not place.
void append(std::vector<Part>& parts, const Part& part) {
  Part* last = parts.empty() ? nullptr : &parts.back();
  const bool goesOn = last && last->span.to == part.span.from &&
                      (last->language == part.language || soundAlike(last->language, part.language) ||
                       (last->isGuess() && part.isGuess()));
  if (!goesOn) return parts.push_back(part);
  const bool isSpeech = last->isSpeech || part.isSpeech;
  *last = (part.probability > last->probability ? part : *last).over({last->span.from, part.span.to});
  last->isSpeech = isSpeech;
}

}  // namespace

void transcribe(const std::string& wavPath, const Hints& hints, Models& models) {
  const std::vector<ModelChoice> readers = models.readers();
  Timeline timeline(wavPath, readers.front().family.longestPause);
  Account account(timeline, models.lacks());
  const auto judge = [&](Span span) {
    const Span sound = timeline.trimmed(span);
    return models.judge().detect(timeline, {sound.from, std::min(sound.to, sound.from + judgedFrames)},
                                 whisper::Extent::padded);
  };
  Job job{timeline, hints, account, judge};

  const bool isGiven = hints.language != unknownLanguage;
  std::vector<Part> parts{{timeline.whole(), hints.language, isGiven ? 1.0f : 0.0f}};
  if (!isGiven) parts = partsByLanguage(job, models);

  // Each model does all its work at once, so that the large ones change places once at most.
  for (const ModelChoice& reader : readers) {
    std::vector<Part> left;
    for (const Part& part : parts) {
      if (!reader.family.mayKnow(part)) {
        append(left, part);
        continue;
      }
      reportTurn(reader.family.name);
      for (const Part& leftover : models.loaded(reader).read(part, job)) append(left, leftover);
    }
    parts.swap(left);
  }
  for (const Part& part : parts) account.giveUpOn(part.span);
  account.tell(true);
}
