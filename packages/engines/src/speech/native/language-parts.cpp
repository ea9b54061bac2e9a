#include "language-parts.h"

#include <algorithm>
#include <cmath>

#include "stretches.h"

namespace {

constexpr int convincingFrames = 3 * framesPerSecond;
constexpr float convincingProbability = 0.85f;
constexpr float shareOfWhole = 0.25f;

struct Evidence {
  Stretch stretch;
  Detection heard;
  // With the languages that are expected.
  std::vector<float> logProbabilities;
  // From 0 to 1. A model errs on a word or two, however sure it is.
  float weight;
  Language language = unknownLanguage;

  float probability() const { return std::exp(logProbabilities[language]); }
};

using Stretches = std::vector<Evidence>;

Evidence listenTo(Stretch stretch, Job& job, Models& models, bool isSecondOpinion) {
  whisper::Reader& listener = isSecondOpinion ? models.judge() : models.detector();
  const Detection heard = listener.detect(job.timeline, job.timeline.trimmed(stretch.span), whisper::Extent::tight);
  const float weight = std::min(1.0f, float(job.timeline.soundIn(stretch.span)) / convincingFrames);
  return {stretch, heard, job.hints.weighed(heard).logProbabilities, weight};
}

// In log probability. People change language between sentences far more than within one.
float costOfChange(const Stretch& next) { return 5 - 2.5f * std::min(1.0f, 3.0f * next.pauseBefore / framesPerSecond); }

// Viterbi's search for the likeliest languages, so that a doubtful stretch goes with its neighbours.
void chooseLanguages(Stretches& stretches) {
  std::vector<std::vector<float>> totals;
  const auto best = [](const std::vector<float>& row) { return std::max_element(row.begin(), row.end()); };
  for (const Evidence& evidence : stretches) {
    std::vector<float> row = evidence.logProbabilities;
    for (float& score : row) score *= evidence.weight;
    if (!totals.empty()) {
      const float afterChange = *best(totals.back()) - costOfChange(evidence.stretch);
      for (size_t language = 0; language < row.size(); language++) {
        row[language] += std::max(totals.back()[language], afterChange);
      }
    }
    totals.push_back(row);
  }
  for (size_t i = stretches.size(); i-- > 0;) {
    const auto leader = best(totals[i]);
    const Evidence* next = i + 1 < stretches.size() ? &stretches[i + 1] : nullptr;
    const bool goesOn = next && totals[i][next->language] >= *leader - costOfChange(next->stretch);
    stretches[i].language = goesOn ? next->language : int(leader - totals[i].begin());
  }
}

Stretches::iterator endOfRun(Stretches::iterator first, Stretches::iterator end) {
  return std::find_if(first, end, [&](const Evidence& other) { return other.language != first->language; });
}

// Asks the better model about the longest stretch of each run that rests on no convincing one.
void checkDoubtfulRuns(Stretches& stretches, Job& job, Models& models) {
  for (auto first = stretches.begin(), end = first; first != stretches.end(); first = end) {
    end = endOfRun(first, stretches.end());
    const bool isAlone = end - first == std::ptrdiff_t(stretches.size());
    const auto isConvincing = [&](const Evidence& evidence) {
      return evidence.probability() >= convincingProbability && (isAlone || evidence.weight == 1);
    };
    if (std::any_of(first, end, isConvincing)) continue;
    Evidence& longest = *std::max_element(first, end, [](auto& a, auto& b) { return a.weight < b.weight; });
    const int language = longest.language;
    longest = listenTo(longest.stretch, job, models, true);
    longest.language = language;
  }
}

// The language may have changed inside a stretch beside a change, so those are cut finer. Says whether any was.
bool cutBesideChanges(Stretches& stretches, Job& job, Models& models) {
  Stretches finer;
  for (size_t i = 0; i < stretches.size(); i++) {
    const Evidence& own = stretches[i];
    const auto differs = [&](size_t other) {
      return other < stretches.size() && stretches[other].language != own.language;
    };
    const Span span = own.stretch.span;
    const std::optional<Stretch> second =
        differs(i - 1) || differs(i + 1) ? secondPart(job.timeline, span) : std::nullopt;
    if (!second) {
      finer.push_back(own);
      continue;
    }
    for (const Stretch& part : {Stretch{{span.from, second->span.from}, own.stretch.pauseBefore}, *second}) {
      Evidence& evidence = finer.emplace_back(listenTo(part, job, models, true));
      // A part this short can sound like any language, so what the whole showed still counts for something.
      for (size_t language = 0; language < own.logProbabilities.size(); language++) {
        const float ofWhole = std::exp(own.logProbabilities[language]);
        float& score = evidence.logProbabilities[language];
        score = std::log((1 - shareOfWhole) * std::exp(score) + shareOfWhole * ofWhole + 1e-9f);
      }
    }
  }
  stretches.swap(finer);
  return stretches.size() > finer.size();
}

}  // namespace

std::vector<Part> partsByLanguage(Job& job, Models& models) {
  Stretches stretches;
  for (const Stretch& stretch : stretchesOf(job.timeline, job.timeline.whole())) {
    stretches.push_back(listenTo(stretch, job, models, false));
  }
  chooseLanguages(stretches);
  checkDoubtfulRuns(stretches, job, models);
  chooseLanguages(stretches);
  for (int round = 0; round < 2 && cutBesideChanges(stretches, job, models); round++) chooseLanguages(stretches);

  std::vector<Part> runs;
  for (auto first = stretches.begin(), end = first; first != stretches.end(); first = end) {
    end = endOfRun(first, stretches.end());
    const auto clearest =
        std::max_element(first, end, [](auto& a, auto& b) { return a.probability() < b.probability(); });
    runs.push_back({{first->stretch.span.from, end[-1].stretch.span.to},
                    first->language,
                    clearest->probability(),
                    clearest->heard});
  }
  return runs;
}
