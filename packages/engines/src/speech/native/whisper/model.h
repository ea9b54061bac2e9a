// One of OpenAI's Whisper models, loaded, with the window of sound that it has last heard.
#pragma once

#include "../speech-model.h"
#include "choices.h"
#include "decoder.h"

namespace whisper {

class Model {
 public:
  explicit Model(const std::string& path);

  // The sound is of up to 28 s. The one encoding gives its language here, and then its text in any language.
  Detection listen(Timeline& timeline, Span sound, Extent extent);
  // The decoder refuses every other model of this width.
  bool isTurbo() const { return file.sizes.width == 1280; }

  const ModelFile file;
  const Vocabulary vocabulary;
  const Chooser chooser;
  Encoder encoder;
  Decoder decoder;
  // Of the window at hand.
  const Encoding* encoding = nullptr;
};

}  // namespace whisper
