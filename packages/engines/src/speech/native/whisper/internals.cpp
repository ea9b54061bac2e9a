// Compiled with the library, in place of whisper.cpp itself, to reach its private parts. It changes none of them.

#include "internals.h"

#include "whisper.cpp"

void internals::setWindow(whisper_context* context, int frames) { context->state->exp_n_audio_ctx = frames; }

bool internals::reserve(whisper_context* context, int tokens) {
  whisper_state& state = *context->state;
  const whisper_hparams& sizes = context->model.hparams;
  whisper_kv_cache_free(state.kv_self);
  return whisper_kv_cache_init(state.kv_self, state.backends[0], context->itype, sizes.n_text_state, sizes.n_text_layer,
                               GGML_PAD(tokens, 256));
}

float* internals::decode(whisper_context* context, const std::vector<Step>& steps, int threads) {
  whisper_state& state = *context->state;
  whisper_batch& batch = state.batch;
  batch.n_tokens = int(steps.size());
  for (int i = 0; i < batch.n_tokens; i++) {
    batch.token[i] = steps[i].token;
    batch.pos[i] = steps[i].position;
    batch.n_seq_id[i] = 1;
    batch.seq_id[i][0] = steps[i].beam;
    batch.logits[i] = steps[i].wantsScores;
  }
  const bool succeeded = whisper_decode_internal(*context, state, batch, threads, false, nullptr, nullptr);
  return succeeded ? state.logits.data() : nullptr;
}

void internals::copyBeam(whisper_context* context, int from, int to) {
  whisper_kv_cache_seq_cp(context->state->kv_self, from, to, -1, -1);
}

void internals::forgetBeam(whisper_context* context, int beam) {
  whisper_kv_cache_seq_rm(context->state->kv_self, beam, -1, -1);
}
