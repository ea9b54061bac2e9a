#include "model.h"

#include <cmath>

namespace whisper {

// A narrow encoder loses words in 8 bits.
Model::Model(const std::string& path)
    : file(path),
      vocabulary(file),
      chooser(vocabulary),
      encoder(file, isTurbo() ? Bits::eight : Bits::sixteen),
      decoder(file) {}

Detection Model::listen(Timeline& timeline, Span sound, Extent extent) {
  encoding = &encoder.encode(timeline.samples(sound), rowsFor(timeline, sound, extent));
  decoder.listenTo(*encoding);
  decoder.begin({vocabulary.start});
  const float* scores = decoder.scores();
  const float *first = scores + vocabulary.of(0), *last = first + vocabulary.languageCount;
  Detection detection{{first, last}, std::exp(scores[vocabulary.noSpeech] - logSum(scores, scores + vocabulary.size))};
  const float total = logSum(first, last);
  for (float& score : detection.logProbabilities) score -= total;
  return detection;
}

}  // namespace whisper
