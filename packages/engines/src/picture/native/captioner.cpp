// Usage: captioner MODEL TOKEN...
// Writes a line once the model is loaded, and answers each picture on standard input with the sentence that follows the
// prompt, on a line. The prompt is given token by token, with <image> for the picture. A picture is its length in four
// bytes, and then 512 by 512 RGB pixels.
#include <cstdio>
#include <stdexcept>

#include "vision.h"
#include "writer.h"

namespace smolvlm {
namespace {

constexpr int maxCaptionTokens = 32;

class Captioner {
 public:
  Captioner(const std::string& path, const std::vector<std::string>& promptTexts)
      : weights(path, "SmolVLM", "mediabus smolvlm 1"), vision(weights), writer(weights) {
    const std::string_view all = weights.bytes("vocabulary");
    for (size_t start = 0, end; (end = all.find('\0', start)) != all.npos; start = end + 1) {
      vocabulary.push_back(all.substr(start, end - start));
    }
    if (vocabulary.size() != Writer::vocabularySize) throw std::runtime_error("the vocabulary has another size");
    for (const std::string& text : promptTexts) {
      const auto token = std::find(vocabulary.begin(), vocabulary.end(), text);
      if (token == vocabulary.end()) throw std::runtime_error("the vocabulary has no '" + text + "'");
      prompt.insert(prompt.end(), text == "<image>" ? Vision::tokenCount : 1, token - vocabulary.begin());
    }
  }

  std::string describe(const uint8_t* pixels) {
    const Matrix seen = vision.see(pixels);
    Matrix tokens;
    tokens.resize(prompt.size(), tokenSize);
    for (int row = 0, part = 0; row < tokens.count; row++) {
      if (vocabulary[prompt[row]] == "<image>") std::copy_n(seen[part++ % seen.count], tokenSize, tokens[row]);
      else writer.embed(prompt[row], tokens[row]);
    }
    std::string caption;
    for (int written = 0, position = 0; written < maxCaptionTokens; written++) {
      const int token = writer.next(tokens, position);
      // Each of the model's own marks, such as the one that ends its turn, starts with "<".
      if (vocabulary[token].find_first_of(".!?<\r\n") != std::string_view::npos) return caption + ".";
      caption += vocabulary[token];
      position += tokens.count;
      tokens.resize(1, tokenSize);
      writer.embed(token, tokens[0]);
    }
    return caption;
  }

 private:
  const Weights weights;
  const Vision vision;
  Writer writer;
  std::vector<std::string_view> vocabulary;
  std::vector<int> prompt;
};

}  // namespace
}  // namespace smolvlm

int main(int count, char** arguments) try {
  if (count < 3) throw std::runtime_error("usage: captioner MODEL TOKEN...");
  // Throws here, and not inside a team of threads, if the processor will not do.
  kernels::chosenPath();
  smolvlm::Captioner captioner(arguments[1], {arguments + 2, arguments + count});
  std::puts("loaded");
  std::fflush(stdout);
  std::vector<uint8_t> pixels(3 * smolvlm::Vision::edge * smolvlm::Vision::edge);
  for (uint32_t length; std::fread(&length, sizeof length, 1, stdin) == 1;) {
    if (length != pixels.size() || std::fread(pixels.data(), length, 1, stdin) != 1) {
      throw std::runtime_error("the picture has another size");
    }
    std::puts(captioner.describe(pixels.data()).c_str());
    std::fflush(stdout);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
