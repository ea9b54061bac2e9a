#include "verdict.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace whisper {
namespace {

// Merits are in log probability. The quick models err in other ways than the one that reads, so they have a say.
constexpr float weightOfQuickModels = 0.6f, leastOfQuickModels = -6;
constexpr float meritOfLatestLanguage = 2;
// Three people speak Hindi for each who speaks Urdu.
constexpr float meritOfHindi = 1.1f;
// Whatever `turbo` cannot place sounds like English to it.
constexpr float costOfEnglish = 1.5f;
// A translation, or speech forced into another language, has far less likely tokens than what was said.
constexpr float weightOfText = 8, likelyText = -0.1f;
constexpr float costOfWrongScript = 5;
constexpr size_t mostLanguagesTried = 3;

constexpr float doubtfulTextOfTurbo = -0.5f, doubtfulText = -0.8f, hopelessText = -1;
constexpr float cautionOfGuess = 0.3f;
// Within this of each other, the sound does not say in which of two scripts to write.
constexpr float doubtfulScript = 2;
constexpr float suspectOfNoise = 0.4f, surelyNoise = 0.6f;
// What a model invents for noise is no longer than this: "Thank you", or a subtitler's credit.
constexpr int stockPhraseTokens = 40;

struct Attempt {
  // By this model alone, and with all else that is known.
  Detection heard, odds;
  Draft draft;
  float merit = -INFINITY;

  float probability() const { return odds.probabilityOf(draft.language); }
  bool suspectsNoise() const { return heard.noSpeechProbability > surelyNoise; }
};

Detection oddsOf(Detection odds, const Part& window, const Model& model, const Job& job) {
  std::vector<float>& scores = odds.logProbabilities;
  for (Language language = 0; !window.heard.logProbabilities.empty() && language < Language(scores.size());
       language++) {
    scores[language] +=
        weightOfQuickModels * std::max(leastOfQuickModels, std::log(window.heard.probabilityOf(language)));
  }
  scores[languageOf("hi")] += meritOfHindi;
  if (model.isTurbo()) scores[languageOf("en")] -= costOfEnglish;
  if (size_t(job.latestLanguage) < scores.size()) scores[job.latestLanguage] += meritOfLatestLanguage;
  return job.hints.weighed(odds);
}

// The text so far is never added: that made the model skip whole sentences.
std::string promptFor(Language language, const Hints& hints) {
  if (language != languageOf("zh") || hints.translates) return hints.prompt;
  // Each says "This is a recording in Mandarin", and in which characters it is written.
  if (hints.isTraditionalChinese) return hints.prompt + "這是一段國語錄音，用繁體字記錄。";
  return hints.prompt.empty() ? "这是一段普通话录音，用简体字记录。" : hints.prompt;
}

float meritOf(const Draft& draft, const Hints& hints) {
  std::string text;
  for (const Piece& piece : draft.pieces) text += piece.text;
  const float ofText = weightOfText * (draft.pieces.empty() ? 2 * hopelessText : draft.logProbability);
  return ofText - (hints.translates || fitsScriptOf(draft.language, text) ? 0 : costOfWrongScript);
}

// Goes down the likely languages for as long as a good text in the next would win.
Attempt attemptAt(const Part& window, Extent extent, Model& model, const Job& job) {
  Attempt best;
  best.heard = model.listen(job.timeline, window.span, extent);
  best.odds = oddsOf(best.heard, window, model, job);
  const std::vector<float>& scores = best.odds.logProbabilities;
  std::vector<Language> languages(scores.size()), tried;
  std::iota(languages.begin(), languages.end(), 0);
  std::sort(languages.begin(), languages.end(), [&](Language a, Language b) { return scores[a] > scores[b]; });

  for (const Language language : languages) {
    if (tried.size() == mostLanguagesTried || scores[language] + weightOfText * likelyText <= best.merit) break;
    // Those read equally well, so their texts would settle nothing.
    if (std::any_of(tried.begin(), tried.end(), [&](Language other) { return soundAlike(language, other); })) continue;
    tried.push_back(language);
    // Given noise and a prompt, the model would say the prompt.
    const std::string prompt = best.suspectsNoise() ? "" : promptFor(language, job.hints);
    Draft draft = draftOf(model, job.timeline, window.span, language, prompt, job.hints.translates);
    const float merit = scores[language] + meritOf(draft, job.hints);
    if (merit > best.merit) best.draft = std::move(draft), best.merit = merit;
    if (best.suspectsNoise() && !window.isSpeech) break;
  }
  return best;
}

// In the wrong language a model writes what it hears in that one's spelling, which is not as unlikely as nonsense.
bool isUnlikely(const Attempt& attempt, const Model& model) {
  const float least = model.isTurbo() ? doubtfulTextOfTurbo : doubtfulText;
  const float caution = attempt.probability() < 0.5f ? cautionOfGuess : 0;
  return attempt.draft.pieces.empty() || attempt.draft.logProbability < least + caution;
}

// `turbo` never suspects noise, so a quick model is asked about a text that may be a stock phrase.
Attempt byTurbo(const Part& window, Model& model, Job& job) {
  Attempt attempt = attemptAt(window, Extent::sampled, model, job);
  if (!window.isSpeech && (attempt.draft.tokenCount <= stockPhraseTokens / 2 || isUnlikely(attempt, model))) {
    attempt.heard = job.judge(window.span);
  }
  if (!isUnlikely(attempt, model) || attempt.suspectsNoise()) return attempt;
  Attempt second = attemptAt(window, Extent::tight, model, job);
  second.heard = attempt.heard;
  return second.merit > attempt.merit ? second : attempt;
}

Attempt bySmallerModel(const Part& window, Model& model, const Job& job) {
  // A word or two give it too little to go on in a shortened window.
  if (window.span.size() >= 2 * framesPerSecond) {
    const Attempt quick = attemptAt(window, Extent::padded, model, job);
    const bool isClear = quick.draft.logProbability >= hopelessText && !quick.draft.isCutShort &&
                         quick.probability() >= sureOfLanguage && quick.heard.noSpeechProbability <= suspectOfNoise;
    if (isClear) return quick;
  }
  return attemptAt(window, Extent::full, model, job);
}

// A model invents words for noise, though it suspects the noise, and it can be quite sure of a stock phrase.
bool isNoise(const Attempt& attempt) {
  const Draft& draft = attempt.draft;
  if (!attempt.suspectsNoise()) return false;
  if (draft.isCutShort || draft.logProbability < hopelessText) return true;
  return draft.tokenCount <= stockPhraseTokens && (draft.logProbability < -0.4 || attempt.heard.probability() < 0.8);
}

// Music it does not suspect. That sounds like no one language, and draws far fewer words than anyone would speak.
bool isMusic(const Attempt& attempt, Span window) {
  const int seconds = window.size() / framesPerSecond;
  return attempt.heard.probability() < 0.6 && seconds >= 5 && attempt.draft.tokenCount < seconds;
}

bool mayBeInOtherScript(const Attempt& attempt) {
  const Language other = writtenOtherwise(attempt.draft.language);
  if (other == unknownLanguage) return false;
  return attempt.odds.logProbabilities[attempt.draft.language] - attempt.odds.logProbabilities[other] < doubtfulScript;
}

}  // namespace

Verdict verdictOn(const Part& window, Model& model, Job& job) {
  const Attempt attempt = model.isTurbo() ? byTurbo(window, model, job) : bySmallerModel(window, model, job);
  if (!window.isSpeech && (isNoise(attempt) || isMusic(attempt, window.span))) return {};
  const bool doubtsScript = !job.hints.translates && mayBeInOtherScript(attempt);
  return {attempt.draft, attempt.probability(), isUnlikely(attempt, model), doubtsScript};
}

}  // namespace whisper
