// Whisper's tokens: those that are text come first, then those that steer it, then the timestamps.
#pragma once

#include <string>
#include <vector>

#include "../language.h"
#include "model-file.h"

namespace whisper {

using Token = int;
using Tokens = std::vector<Token>;

class Vocabulary {
 public:
  explicit Vocabulary(const ModelFile& file);

  Tokens tokenize(const std::string& text) const;
  const std::string& text(Token token) const { return texts[token]; }
  Token of(Language language) const { return start + 1 + language; }
  bool isTimestamp(Token token) const { return token >= firstTimestamp; }

  const int size;
  // A timestamp is `firstTimestamp` plus a number of frames.
  const Token end, start, firstTimestamp;
  const Token noSpeech = firstTimestamp - 2, previous = firstTimestamp - 3, transcribe = firstTimestamp - 5;
  const Token translate = transcribe - 1;
  const int languageCount = translate - of(0);

 private:
  const std::vector<std::string>& texts;
};

}  // namespace whisper
