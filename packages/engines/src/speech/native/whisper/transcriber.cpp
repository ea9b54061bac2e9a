#include "transcriber.h"

#include <algorithm>
#include <utility>

#include "pieces.h"

namespace {

constexpr int fullWindow = 30 * framesPerSecond;
// Whisper has never heard a window end before 30 s. It keeps its bearings if it has this much, and silence to end on.
constexpr int shortestWindow = 512;
constexpr int closingSilence = 160;
// A word or two give it too little to go on in a shortened window.
constexpr int fewestFramesToShorten = 2 * framesPerSecond;
constexpr int mostFrames = 28 * framesPerSecond;
constexpr int fewestFramesToHalve = 8 * framesPerSecond;
constexpr int shortestWord = framesPerSecond / 10;

bool suspectsNoise(const Detection& detection) { return detection.noSpeechProbability > 0.6; }

struct Pass {
  Detection detection;
  int language;
  Hypothesis hypothesis;

  bool isDoubtful() const {
    return hypothesis.isCutShort || hypothesis.endsInRepetition || hypothesis.meanLogProbability < -1 ||
           detection.noSpeechProbability > 0.4;
  }

  // The model invents words for noise, though it suspects the noise. Mostly that is a stock phrase, such as "Thank
  // you" or a subtitler's credit, of which it can be quite sure. A longer text must be unlikely to be thrown away.
  bool isNoise() const {
    if (!suspectsNoise(detection)) return false;
    if (hypothesis.isCutShort || hypothesis.meanLogProbability < -1) return true;
    return hypothesis.words.size() <= 40 &&
           (hypothesis.meanLogProbability < -0.4 || detection.languageProbability < 0.8);
  }

  // Music it does not suspect. That sounds like no one language, and draws far fewer words than anyone would speak.
  bool isMusic(int frames) const {
    const int seconds = frames / framesPerSecond;
    return detection.languageProbability < 0.6 && seconds >= 5 && int(hypothesis.words.size()) < seconds;
  }
};

// The text so far is never added to the prompt: that made the model skip whole sentences.
Tokens promptTokens(const Model& model, const Hints& hints, int language) {
  const bool steersScript = hints.prompt.empty() && hints.prefersSimplified && language == whisper_lang_id("zh");
  // "This is a recording in Mandarin, written in simplified characters."
  const std::string prompt = steersScript ? "这是一段普通话录音，用简体字记录。" : hints.prompt;
  const Tokens all = prompt.empty() ? Tokens() : model.tokenize(" " + prompt);
  return {all.end() - std::min<int>(Decoder::maxPromptTokens, all.size()), all.end()};
}

// Encodes little more than the sound, and takes the whole 30 s only if the result is doubtful.
Pass readWindow(Model& model, Decoder& decoder, const std::vector<float>& samples, const Hints& hints, int language) {
  const int frames = int(samples.size()) / samplesPerFrame;
  const auto attempt = [&](int window) {
    model.listen(samples, window);
    const Detection detection = decoder.detect();
    const int spoken = language == unknownLanguage ? detection.language : language;
    // Given noise and a prompt, the model would say the prompt.
    const Tokens prompt = suspectsNoise(detection) ? Tokens() : promptTokens(model, hints, spoken);
    return Pass{detection, spoken, decoder.decode(prompt, spoken, frames)};
  };
  if (frames < fewestFramesToShorten) return attempt(fullWindow);
  const int window = std::clamp(GGML_PAD(frames + closingSilence, 16), shortestWindow, fullWindow);
  const Pass quick = attempt(window);
  const bool isGuess = language == unknownLanguage && quick.detection.languageProbability < sureOfLanguage;
  return window < fullWindow && (isGuess || quick.isDoubtful()) ? attempt(fullWindow) : quick;
}

// The model sometimes stops early, as at a change of speaker. What it left out then starts the next window.
int framesCovered(const Hypothesis& hypothesis, const Timeline& timeline, Span window) {
  const int frames = window.size();
  const int end = hypothesis.phrases.empty() ? 0 : hypothesis.phrases.back().endFrame;
  const int sound = timeline.soundIn({window.from + end, window.to});
  // A timestamp can be a second early, so without the model's word for it a short remainder is no sign of more.
  const bool leftSpeech = hypothesis.leftPhraseOpen ? sound >= framesPerSecond / 5
                                               : sound >= framesPerSecond / 2 && frames - end > framesPerSecond * 3 / 2;
  return leftSpeech && end >= framesPerSecond ? end : frames;
}

}  // namespace

Detection Whisper::detect(const std::vector<float>& samples, int leastWindow) {
  const int frames = int(samples.size()) / samplesPerFrame;
  model.listen(samples, std::clamp(GGML_PAD(frames + framesPerSecond / 2, 16), leastWindow, fullWindow));
  return decoder.detect();
}

void Whisper::transcribe(Timeline& timeline, Span rest, const Hints& hints,
                         const std::function<void(Span, const Transcript&)>& take) {
  int language = hints.language;
  const auto advance = [&](int frames, const Transcript& said) {
    take({rest.from, rest.from + frames}, said);
    rest.from += frames;
  };

  for (int longest = mostFrames; rest.size() > 0;) {
    const Span window = timeline.window(rest, std::exchange(longest, mostFrames));
    const int frames = window.size();
    if (timeline.soundIn(window) < shortestWord) {
      advance(frames, {});
      continue;
    }
    const Pass pass = readWindow(model, decoder, timeline.samples(window), hints, language);
    if ((pass.isNoise() && !hints.isSpeech) || pass.hypothesis.phrases.empty()) {
      advance(frames, {});
      continue;
    }
    // With no finished phrase to go on from, the rest of the window would be lost.
    if (pass.hypothesis.isCutShort && pass.hypothesis.phrases.back().endFrame == frames &&
        frames >= fewestFramesToHalve) {
      longest = frames / 2;
      continue;
    }
    Transcript transcript;
    if (hints.isSpeech || !pass.isMusic(frames)) {
      // A guess made on a jingle or a greeting would have all that follows translated.
      if (pass.detection.languageProbability >= sureOfLanguage) language = pass.language;
      for (const Phrase& phrase : pass.hypothesis.phrases) {
        transcript.push_back(
            {"whisper", pass.language, language == unknownLanguage, piecesOf(phrase, model, timeline, window)});
      }
    }
    advance(framesCovered(pass.hypothesis, timeline, window), transcript);
  }
}
