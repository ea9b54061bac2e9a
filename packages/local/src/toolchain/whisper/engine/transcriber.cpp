#include "transcriber.h"

#include <algorithm>
#include <stdexcept>

#include "recording.h"
#include "timeline.h"

namespace {

constexpr int fullWindow = 30 * framesPerSecond;
constexpr int maxPromptTokens = 110;

int fittedWindow(int frames) { return std::min(fullWindow, std::max(512, (frames + 160 + 31) / 32 * 32)); }

}  // namespace

Transcript transcribe(Model& model, Decoder& decoder, const Request& request) {
  int language = request.language.empty() ? -1 : whisper_lang_id(request.language.c_str());
  Tokens prompt = request.prompt.empty() ? Tokens() : model.tokenize(" " + request.prompt);
  if (prompt.size() > maxPromptTokens) prompt.erase(prompt.begin(), prompt.end() - maxPromptTokens);

  Recording recording(request.path);
  Transcript transcript;
  for (Timeline timeline(recording.levels()); !timeline.finished();) {
    const std::vector<int> window = timeline.window();
    const std::vector<float> samples = recording.samples(window);
    const int frames = int(window.size());
    for (int size : {fittedWindow(frames), fullWindow}) {
      model.listen(samples, size);
      const Impression impression = decoder.firstImpression();
      const int spoken = language < 0 ? impression.language : language;
      const Draft draft = decoder.decode(prompt, spoken, frames);
      if (size < fullWindow && (draft.loops || draft.meanLogProbability < -1)) continue;
      if (impression.noSpeechProbability > 0.6 && draft.meanLogProbability < -0.7) break;
      language = spoken;
      for (const Phrase& phrase : draft.phrases) {
        transcript.phrases.push_back({window[std::min(phrase.startFrame, frames - 1)], window[std::max(phrase.endFrame, 1) - 1] + 1, phrase.text});
      }
      break;
    }
    timeline.advance(frames);
  }
  if (language >= 0) transcript.language = whisper_lang_str(language);
  return transcript;
}
