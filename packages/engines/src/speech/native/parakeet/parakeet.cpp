#include "parakeet.h"

#include <stdexcept>

#include "encoder.h"
#include "search.h"
#include "spectrum.h"

namespace parakeet {
namespace {

bool hasLetters(std::string_view text) {
  while (const size_t length = markLength(text)) text.remove_prefix(length);
  return !text.empty();
}

// Punctuation has no sound, so it counts for neither a word's time nor its confidence.
std::vector<Word> wordsOf(const std::vector<Emission>& emissions, const Vocabulary& vocabulary, double seconds) {
  std::vector<Word> words;
  bool isNewWord = true;
  for (const auto& [token, frame, duration, probability] : emissions) {
    std::string_view text = vocabulary.text(token);
    if (!text.empty() && text[0] == ' ') {
      isNewWord = true;
      text.remove_prefix(1);
    }
    if (text.empty()) continue;
    const double start = frame * frameSeconds, end = std::min(seconds, (frame + std::max(1, duration)) * frameSeconds);
    if (isNewWord) {
      if (!words.empty()) words.back().end = std::min(words.back().end, start);
      words.push_back({"", start, end, 1});
      isNewWord = false;
    }
    Word& word = words.back();
    word.text += text;
    if (!hasLetters(text)) continue;
    word.end = end;
    word.confidence *= std::min(1.0f, probability);
  }
  return words;
}

}  // namespace

struct Parakeet::Parts {
  Parts(const std::string& path, int threads)
      : threads(threads),
        weights(openWeights(path)),
        vocabulary(weights),
        encoder(weights, threads),
        decoder(weights, threads) {}

  const int threads;
  const Weights weights;
  const Vocabulary vocabulary;
  Encoder encoder;
  Decoder decoder;
  Frames spectrum;
};

Parakeet::Parakeet(const std::string& path, int threads) : parts(std::make_unique<Parts>(path, threads)) {
  // It can throw, which it must not do among threads.
  kernels::chosenPath();
}

Parakeet::~Parakeet() = default;

std::vector<Word> Parakeet::transcribe(const float* samples, size_t count, const std::string& prompt) {
  const double seconds = double(count) / sampleRate;
  if (seconds > kernels::maxLength * frameSeconds) throw std::runtime_error("the stretch is too long for Parakeet");
  computeSpectrum(samples, count, parts->threads, parts->spectrum);
  if (parts->spectrum.count == 0) return {};
  const Frames& frames = parts->encoder.encode(parts->spectrum);
  return wordsOf(search(parts->decoder, frames, Names(prompt, parts->vocabulary)), parts->vocabulary, seconds);
}

}  // namespace parakeet
