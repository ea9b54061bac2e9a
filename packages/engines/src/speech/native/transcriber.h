// Works through a recording, and decides for each window how much care it needs.
#pragma once

#include <string>
#include <vector>

#include "decoder.h"
#include "model.h"

struct Request {
  std::string path;
  // Detected if it is empty, or not one of Whisper's.
  std::string language;
  std::string prompt;
};

struct Transcript {
  std::string language;
  bool isLanguageGuess = false;
  std::vector<Phrase> phrases;
};

Transcript transcribe(Model& model, Decoder& decoder, const Request& request);
