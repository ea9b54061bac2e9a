#include "model-file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

#include "../../../native/kernels/paths.h"
#include "layers.h"
#include "spectrum.h"

namespace whisper {
namespace {

constexpr char magic[] = "lmgg";
// In 8 bits, this many values share a scale, which comes before them.
constexpr int blockLength = 32, blockBytes = 2 + blockLength;
constexpr int mostOfAnything = 1 << 16;

[[noreturn]] void refuse(const std::string& reason) {
  throw std::runtime_error("the Whisper model could not be loaded: " + reason);
}

// A half float's bits, moved to a float's places, are its value times 2^-112.
float fromHalf(const char* bytes) {
  uint16_t half;
  std::memcpy(&half, bytes, sizeof half);
  const uint32_t bits = uint32_t(half & 0x8000) << 16 | uint32_t(half & 0x7fff) << 13;
  float value;
  std::memcpy(&value, &bits, sizeof value);
  return value * 0x1p112f;
}

}  // namespace

size_t Tensor::rowBytes() const {
  return type == q8 ? length / blockLength * blockBytes : length * (type == f16 ? 2 : 4);
}

void Tensor::read(int row, float* __restrict to) const {
  const char* from = data + row * rowBytes();
  if (type == f32) {
    std::memcpy(to, from, rowBytes());
  } else if (type == f16) {
    for (int i = 0; i < length; i++) to[i] = fromHalf(from + 2 * i);
  } else {
    for (const float* end = to + length; to < end; to += blockLength, from += blockBytes) {
      const float scale = fromHalf(from);
      for (int i = 0; i < blockLength; i++) to[i] = scale * int8_t(from[2 + i]);
    }
  }
}

std::vector<float> Tensor::values() const {
  std::vector<float> values(size_t(rows) * length);
  for (int row = 0; row < rows; row++) read(row, &values[size_t(row) * length]);
  return values;
}

void Tensor::release() const {
  const uintptr_t page = sysconf(_SC_PAGESIZE), start = reinterpret_cast<uintptr_t>(data) / page * page;
  madvise(reinterpret_cast<void*>(start), rows * rowBytes(), MADV_DONTNEED);
}

ModelFile::ModelFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) refuse(std::strerror(errno));
  const size_t size = lseek(file, 0, SEEK_END);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (start == MAP_FAILED) refuse(std::strerror(errno));
  mapping.reset(static_cast<const char*>(start), [=](const char*) { munmap(start, size); });
  rest = {mapping.get(), size};

  if (std::memcmp(take(4), magic, 4) != 0) refuse("it is another kind of file");
  std::memcpy(&sizes, take(sizeof sizes), sizeof sizes);
  const bool fits = sizes.heads > 0 && sizes.heads <= kernels::maxLength / 4 / headSize &&
                    sizes.width == sizes.heads * headSize && sizes.encoderLayers > 0 && sizes.decoderLayers > 0;
  if (!fits || takeNumber(mostMelBands) != sizes.melBands || takeNumber(spectrumBins) != spectrumBins) {
    refuse("its sizes are not Whisper's");
  }
  const size_t weights = size_t(sizes.melBands) * spectrumBins;
  melFilters = Tensor(Tensor::f32, take(weights * sizeof(float)), sizes.melBands, spectrumBins).values();
  texts.resize(takeNumber(mostOfAnything));
  for (std::string& text : texts) {
    const int length = takeNumber(mostOfAnything);
    text.assign(take(length), length);
  }
  while (!rest.empty()) takeTensor();
}

const char* ModelFile::take(size_t bytes) {
  if (bytes > rest.size()) refuse("it is cut short");
  rest.remove_prefix(bytes);
  return rest.data() - bytes;
}

int ModelFile::takeNumber(int most) {
  int32_t number;
  std::memcpy(&number, take(sizeof number), sizeof number);
  if (number < 0 || number > most) refuse("it is damaged");
  return number;
}

// The dimensions come innermost first. The outermost counts the rows, unless each would hold only one value.
void ModelFile::takeTensor() {
  const int dimensions = takeNumber(3), nameLength = takeNumber(mostOfAnything), type = takeNumber(Tensor::q8);
  int64_t rows = 1, length = 1;
  for (int i = 0; i < dimensions; i++) {
    length *= rows;
    rows = takeNumber(mostOfAnything);
  }
  if (length == 1) std::swap(rows, length);
  const bool isKnown = type == Tensor::f32 || type == Tensor::f16 || (type == Tensor::q8 && length % blockLength == 0);
  if (!isKnown || length > kernels::maxLength) refuse("it is damaged");
  const std::string name(take(nameLength), nameLength);
  const Tensor tensor(Tensor::Type(type), rest.data(), int(rows), int(length));
  take(rows * tensor.rowBytes());
  tensors.emplace(name, tensor);
}

Tensor ModelFile::tensor(const std::string& name, int rows, int length) const {
  const auto found = tensors.find(name);
  if (found == tensors.end()) refuse("it has no " + name);
  if (found->second.rows != rows || found->second.length != length) refuse(name + " has another size");
  return found->second;
}

}  // namespace whisper
