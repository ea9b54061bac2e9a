#include "model.h"

#include <cstdio>
#include <mutex>
#include <stdexcept>

#include "../avx2-kernels.h"
#include "../progress.h"

namespace {

#ifdef WITH_AVX2_KERNELS
constexpr bool hasKernels = true;
#else
constexpr bool hasKernels = false;
#endif

void logErrors(ggml_log_level level, const char* text, void*) {
  if (level == GGML_LOG_LEVEL_ERROR) std::fputs(text, stderr);
}

whisper_context* load(const std::string& path) {
  whisper_log_set(logErrors, nullptr);
  whisper_context_params params = whisper_context_default_params();
  params.use_gpu = false;
  // ggml's own flash attention would attend to the window's padding, which holds parts of earlier recordings.
  params.flash_attn = hasKernels;
  whisper_context* context = whisper_init_from_file_with_params(path.c_str(), params);
  if (!context) throw std::runtime_error("the model could not be loaded");
  // The loader lists the places for weights once, so later models do not take the kernels for one either.
  static std::once_flag once;
  if constexpr (hasKernels) std::call_once(once, useAvx2Kernels);
  return context;
}

}  // namespace

Model::Model(const std::string& path, int threads)
    : context(load(path)),
      threads(threads),
      vocabularySize(whisper_n_vocab(context)),
      end(whisper_token_eot(context)),
      firstTimestamp(whisper_token_beg(context)) {}

void Model::listen(const std::vector<float>& samples, int frames) {
  internals::setWindow(context, frames);
  if constexpr (hasKernels) windowFrames = frames;
  if (whisper_pcm_to_mel(context, samples.data(), int(samples.size()), threads) ||
      whisper_encode(context, 0, threads)) {
    throw std::runtime_error("the encoder failed");
  }
  reportProgress();
}

float* Model::predict(const std::vector<internals::Step>& steps) {
  float* scores = internals::decode(context, steps, threads);
  if (!scores) throw std::runtime_error("the decoder failed");
  reportProgress();
  return scores;
}

Tokens Model::tokenize(const std::string& text) const {
  Tokens tokens(text.size());
  tokens.resize(whisper_tokenize(context, text.c_str(), tokens.data(), int(tokens.size())));
  return tokens;
}
