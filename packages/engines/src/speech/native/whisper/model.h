// whisper.cpp's encoder and decoder, a step at a time. Its own loop would encode twice to find the language.
#pragma once

#include <string>
#include <vector>

#include "internals.h"

using Tokens = std::vector<whisper_token>;

class Model {
 public:
  Model(const std::string& path, int threads);
  Model(const Model&) = delete;
  ~Model() { whisper_free(context); }

  // Encodes the samples, followed by silence up to `frames`. Whisper was trained on 1,500, and the cost is in step.
  void listen(const std::vector<float>& samples, int frames);

  // Gives a row for each step, with the score of every token to come next.
  float* predict(const std::vector<internals::Step>& steps);

  Tokens tokenize(const std::string& text) const;
  std::string text(whisper_token token) const { return whisper_token_to_str(context, token); }
  bool isTimestamp(whisper_token token) const { return token >= firstTimestamp; }

  whisper_context* const context;
  const int threads;
  const int vocabularySize;
  // Text tokens come before `end`. A timestamp is `firstTimestamp` plus a number of frames.
  const whisper_token end, firstTimestamp;
};
