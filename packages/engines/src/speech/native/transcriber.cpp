#include "transcriber.h"

#include <algorithm>
#include <utility>

#include "recording.h"
#include "timeline.h"

namespace {

constexpr int unknownLanguage = -1;
constexpr int fullWindow = 30 * framesPerSecond;
// Whisper has never heard a window end before 30 s. It keeps its bearings if it has this much, and silence to end on.
constexpr int shortestWindow = 512;
constexpr int closingSilence = 160;
// A word or two give it too little to go on in a shortened window.
constexpr int fewestFramesToShorten = 2 * framesPerSecond;
constexpr int mostFrames = 28 * framesPerSecond;
constexpr int fewestFramesToHalve = 8 * framesPerSecond;
constexpr int shortestWord = framesPerSecond / 10;
constexpr float sureOfLanguage = 0.7f;

bool suspectsNoise(const Detection& detection) { return detection.noSpeechProbability > 0.6; }

struct Pass {
  Detection detection;
  int language;
  Draft draft;

  bool isDoubtful() const {
    return draft.isCutShort || draft.endsInRepetition || draft.meanLogProbability < -1 ||
           detection.noSpeechProbability > 0.4;
  }

  // The model invents words for noise, though it suspects the noise. Mostly that is a stock phrase, such as "Thank
  // you" or a subtitler's credit, of which it can be quite sure. A longer text must be unlikely to be thrown away.
  bool isNoise() const {
    if (!suspectsNoise(detection)) return false;
    if (draft.isCutShort || draft.meanLogProbability < -1) return true;
    return draft.words.size() <= 40 && (draft.meanLogProbability < -0.4 || detection.languageProbability < 0.8);
  }

  // Music it does not suspect. That sounds like no one language, and draws far fewer words than anyone would speak.
  bool isMusic(int frames) const {
    const int seconds = frames / framesPerSecond;
    return detection.languageProbability < 0.6 && seconds >= 5 && int(draft.words.size()) < seconds;
  }
};

// Encodes little more than the sound, and takes the whole 30 s only if the result is doubtful.
Pass readWindow(Model& model, Decoder& decoder, const std::vector<float>& samples, const Tokens& prompt, int language) {
  const int frames = int(samples.size()) / samplesPerFrame;
  const auto attempt = [&](int window) {
    model.listen(samples, window);
    const Detection detection = decoder.detect();
    const int spoken = language == unknownLanguage ? detection.language : language;
    // Given noise and a prompt, the model would say the prompt.
    return Pass{detection, spoken, decoder.decode(suspectsNoise(detection) ? Tokens() : prompt, spoken, frames)};
  };
  if (frames < fewestFramesToShorten) return attempt(fullWindow);
  const int window = std::clamp(GGML_PAD(frames + closingSilence, 16), shortestWindow, fullWindow);
  const Pass quick = attempt(window);
  const bool isGuess = language == unknownLanguage && quick.detection.languageProbability < sureOfLanguage;
  return window < fullWindow && (isGuess || quick.isDoubtful()) ? attempt(fullWindow) : quick;
}

// The model sometimes stops early, as at a change of speaker. What it left out then starts the next window.
int framesCovered(const Draft& draft, const Timeline& timeline, int frames) {
  const int end = draft.phrases.empty() ? 0 : draft.phrases.back().endFrame;
  const int sound = timeline.soundIn(end, frames);
  // A timestamp can be a second early, so without the model's word for it a short remainder is no sign of more.
  const bool leftSpeech = draft.leftPhraseOpen ? sound >= framesPerSecond / 5
                                               : sound >= framesPerSecond / 2 && frames - end > framesPerSecond * 3 / 2;
  return leftSpeech && end >= framesPerSecond ? end : frames;
}

// The text so far is never added to the prompt: that made the model skip whole sentences.
Tokens promptTokens(const Model& model, const std::string& prompt) {
  const Tokens all = prompt.empty() ? Tokens() : model.tokenize(" " + prompt);
  return {all.end() - std::min<int>(Decoder::maxPromptTokens, all.size()), all.end()};
}

}  // namespace

Transcript transcribe(Model& model, Decoder& decoder, const Request& request) {
  int language = request.language.empty() ? unknownLanguage : whisper_lang_id(request.language.c_str());
  const Tokens prompt = promptTokens(model, request.prompt);

  Recording recording(request.path);
  Transcript transcript;
  int longest = mostFrames;
  for (Timeline timeline(recording.levels()); !timeline.finished();) {
    const std::vector<int> window = timeline.window(std::exchange(longest, mostFrames));
    const int frames = int(window.size());
    if (timeline.soundIn(0, frames) < shortestWord) {
      timeline.advance(frames);
      continue;
    }
    const Pass pass = readWindow(model, decoder, recording.samples(window), prompt, language);
    if (pass.isNoise() || pass.draft.phrases.empty()) {
      timeline.advance(frames);
      continue;
    }
    // With no finished phrase to go on from, the rest of the window would be lost.
    if (pass.draft.isCutShort && pass.draft.phrases.back().endFrame == frames && frames >= fewestFramesToHalve) {
      longest = frames / 2;
      continue;
    }
    if (!pass.isMusic(frames)) {
      // A guess made on a jingle or a greeting would have all that follows translated.
      if (pass.detection.languageProbability >= sureOfLanguage) language = pass.language;
      transcript.language = whisper_lang_str(pass.language);
      for (const Phrase& phrase : pass.draft.phrases) {
        const auto [start, end] = timeline.locate(phrase.startFrame, phrase.endFrame);
        transcript.phrases.push_back({start, end, phrase.text});
      }
    }
    timeline.advance(framesCovered(pass.draft, timeline, frames));
  }
  transcript.isLanguageGuess = language == unknownLanguage;
  return transcript;
}
