#include "avx2-kernels.h"

#include <atomic>

#include "avx2-vectors.h"
#include "../../native/kernels/paths.h"
#include "traits.h"

int windowFrames = 0;

namespace {

// The tanh form, as in ggml, written as x * sigmoid(2u).
void gelu(ggml_tensor* result) {
  const ggml_tensor* input = result->src[0];
  const float* from = static_cast<const float*>(input->data);
  float* to = static_cast<float*>(result->data);
  const int64_t count = ggml_nelements(input);
#pragma omp for nowait
  for (int64_t i = 0; i < count; i += lanes) {
    const Floats x = load(from + i);
    store(to + i, gated(x, x * (1.5957691f + 0.0713548f * x * x)));
  }
}

// ggml asks each of its "extra buffer types" about every operation, which is how its own accelerators step in.
class Kernels : public ggml::cpu::extra_buffer_type, public ggml::cpu::tensor_traits {
  bool supports_op(ggml_backend_dev_t, const ggml_tensor*) override { return false; }
  tensor_traits* get_tensor_traits(const ggml_tensor*) override { return this; }
  bool work_size(int, const ggml_tensor*, size_t&) override { return false; }

  bool compute_forward(ggml_compute_params*, ggml_tensor* result) override {
    // The encoder starts by unfolding a convolution, and the decoder by looking up its tokens. Neither does the other.
    if (result->op == GGML_OP_IM2COL || result->op == GGML_OP_GET_ROWS) isEncoder = result->op == GGML_OP_IM2COL;
    if (result->op == GGML_OP_MUL_MAT) {
      linear(result, isEncoder);
    } else if (result->op == GGML_OP_FLASH_ATTN_EXT) {
      attention(result);
    } else if (result->op == GGML_OP_UNARY && ggml_get_unary_op(result) == GGML_UNARY_OP_GELU) {
      gelu(result);
    } else {
      return false;
    }
    return true;
  }

  std::atomic<bool> isEncoder = false;
};

}  // namespace

void useAvx2Kernels() {
  // It can throw, which it must not do among threads.
  chosenPath();
  static Kernels kernels;
  static ggml_backend_buffer_type type{{}, nullptr, static_cast<ggml::cpu::extra_buffer_type*>(&kernels)};
  ggml_backend_cpu_get_extra_buffer_types().push_back(&type);
}
