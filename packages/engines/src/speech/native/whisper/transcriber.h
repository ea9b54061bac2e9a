// A loaded Whisper model. It works through a recording, and decides for each window how much care it needs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "../transcript.h"
#include "decoder.h"
#include "model.h"

constexpr float sureOfLanguage = 0.7f;

class Whisper {
 public:
  Whisper(const std::string& path, int threads) : model(path, threads), decoder(model) {}

  // Encodes at least `leastWindow` frames. A short window will do for the language, but makes speech seem like noise.
  Detection detect(const std::vector<float>& samples, int leastWindow);

  // Hands on each part of the span in turn, with what is said in it. The first clear speech settles the language.
  void transcribe(Timeline& timeline, Span span, const Hints& hints,
                  const std::function<void(Span, const Transcript&)>& take);

 private:
  Model model;
  Decoder decoder;
};
