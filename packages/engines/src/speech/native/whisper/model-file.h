// The file that setup/ggml-file.ts writes, mapped into memory. It is in whisper.cpp's format, so `whisper-cli` shares
// it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace whisper {

// The file's header.
struct Sizes {
  int32_t tokens, audioPositions, width, heads, encoderLayers;
  int32_t textPositions, textWidth, textHeads, decoderLayers, melBands, fileType;
};

class Tensor {
 public:
  enum Type { f32 = 0, f16 = 1, q8 = 8 };

  Tensor(Type type, const char* data, int rows, int length) : rows(rows), length(length), type(type), data(data) {}

  void read(int row, float* to) const;
  std::vector<float> values() const;
  size_t rowBytes() const;
  // Gives back its memory. It comes from the file again if it is read again.
  void release() const;

  int rows, length;

 private:
  Type type;
  const char* data;
};

class ModelFile {
 public:
  // Throws std::runtime_error if it is no such file.
  explicit ModelFile(const std::string& path);

  // Throws std::runtime_error unless the file has that tensor, in that size.
  Tensor tensor(const std::string& name, int rows, int length) const;
  std::vector<float> floats(const std::string& name, int count) const { return tensor(name, 1, count).values(); }

  Sizes sizes;
  // A row for each band, with a weight for each bin of the spectrum.
  std::vector<float> melFilters;
  // The bytes of each token that is text.
  std::vector<std::string> texts;

 private:
  const char* take(size_t bytes);
  int takeNumber(int most);
  void takeTensor();

  std::shared_ptr<const char> mapping;
  std::string_view rest;
  std::map<std::string, Tensor> tensors;
};

}  // namespace whisper
