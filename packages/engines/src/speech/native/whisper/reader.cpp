#include "reader.h"

#include "../doubts.h"
#include "verdict.h"

namespace whisper {
namespace {

constexpr int longestWindow = 28 * framesPerSecond;
constexpr int margin = framesPerSecond / 5;
constexpr int shortestWord = framesPerSecond / 10;
constexpr int shortestGap = framesPerSecond * 4 / 5;
// A gap is read again, and a gap in that once more.
constexpr int maxDepth = 2;

}  // namespace

std::vector<Part> Reader::read(const Part& part, Job& job) {
  std::vector<Part> unread;
  for (Span rest = part.span; rest.size() > 0;) {
    const Span window = job.timeline.window(rest, longestWindow);
    readWindow(part.over(job.timeline.trimmed(window, margin)), job, 0, unread);
    job.account.settle(window);
    job.account.tell();
    rest.from = window.to;
  }
  return unread;
}

void Reader::readWindow(const Part& window, Job& job, int depth, std::vector<Part>& unread) {
  if (job.timeline.soundIn(window.span) < shortestWord) return;
  const Verdict verdict = depth <= maxDepth ? verdictOn(window, model, job) : Verdict();
  const std::vector<Piece>& pieces = verdict.draft.pieces;
  // What the model passed over once may well be a noise, so a doubtful reading of it is worse than none.
  if (pieces.empty() || (depth > 0 && verdict.isUnlikely)) {
    if (window.isSpeech) unread.push_back(window);
    return;
  }
  const Language language = verdict.draft.language;
  // What is taken for English is not translated, so another language comes out as unlikely English words.
  const bool mayBeForeign = job.hints.translates && language == languageOf("en") &&
                            !unlikelyStretches(job.timeline, window.span, pieces).empty();
  const bool isDoubtful = verdict.isUnlikely || verdict.mayBeInOtherScript || mayBeForeign;
  if (verdict.languageProbability >= sureOfLanguage && !isDoubtful) job.latestLanguage = language;

  const Language written = job.hints.translates ? languageOf("en") : language;
  const auto keep = [&](Span span) {
    const std::vector<Piece> own = wordsWithin(pieces, span);
    if (!own.empty()) job.account.add({"whisper", written, verdict.languageProbability, own, isDoubtful});
  };
  Span rest{window.span.from, window.span.to + 1};
  for (const Span& gap : gapsIn(job.timeline, window.span, pieces, shortestGap)) {
    // A translation has its own order of words, so a gap among them is no sign that speech was skipped.
    if (job.hints.translates && gap.from < pieces.back().span.to) continue;
    const Detection heard = job.judge(gap);
    if (!heard.mayBeSpeech()) continue;
    keep({rest.from, gap.from + 1});
    rest.from = gap.from + 1;
    const bool isSpeech = heard.isSpeech() || verdict.draft.isCutShort;
    readWindow({job.timeline.trimmed(gap, margin), heard.language(), heard.probability(), heard, isSpeech}, job,
               depth + 1, unread);
  }
  keep(rest);
}

}  // namespace whisper
