#include "weights.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

#include "kernels/vectors.h"

namespace kernels {
namespace {

// Otherwise a cold disk would be read during the first recording or picture, whose time is counted.
#ifdef MAP_POPULATE
constexpr int readAtOnce = MAP_POPULATE;
#else
constexpr int readAtOnce = 0;
#endif

// The data follows, padded to a whole number of lines.
struct Header {
  char name[124];
  uint32_t size;
};

}  // namespace

void Weights::refuse(const std::string& reason) const {
  throw std::runtime_error("the " + model + " model could not be loaded: " + reason);
}

Weights::Weights(const std::string& path, std::string model, std::string_view formatName) : model(std::move(model)) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) refuse(std::strerror(errno));
  const size_t size = lseek(file, 0, SEEK_END);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | readAtOnce, file, 0);
  close(file);
  if (start == MAP_FAILED) refuse(std::strerror(errno));
  mapping.reset(static_cast<const char*>(start), [=](const char*) { munmap(start, size); });

  for (size_t at = 0; at + sizeof(Header) <= size;) {
    const Header& header = *reinterpret_cast<const Header*>(mapping.get() + at);
    const std::string name(header.name, strnlen(header.name, sizeof header.name));
    if (at == 0 && name != formatName) refuse("it is another kind of file");
    at += sizeof header;
    if (header.size > size - at) refuse("it is cut short");
    records[name] = {mapping.get() + at, header.size};
    at += (header.size + sizeof(Line) - 1) / sizeof(Line) * sizeof(Line);
  }
}

std::string_view Weights::bytes(const std::string& name) const {
  const auto record = records.find(name);
  if (record == records.end()) refuse("it has no " + name);
  return record->second;
}

const char* Weights::sized(const std::string& name, size_t size) const {
  if (bytes(name).size() != size) refuse(name + " has another size");
  return bytes(name).data();
}

const float* Weights::floats(const std::string& name, size_t count) const {
  return reinterpret_cast<const float*>(sized(name, count * sizeof(float)));
}

Right Weights::matrix(const std::string& name, int outputs, int inputs) const {
  const int columns = roundUp(outputs, panelWidth);
  const auto* scales = reinterpret_cast<const float*>(sized(name, columns * (sizeof(float) + inputs)));
  return {reinterpret_cast<const Line*>(scales + columns), inputs / 4, columns / panelWidth, scales};
}

Right Weights::biasedMatrix(const std::string& layer, int outputs, int inputs) const {
  Right weights = matrix(layer + ".weight", outputs, inputs);
  weights.biases = floats(layer + ".bias", outputs);
  return weights;
}

void release(const Right& matrix) {
  const uintptr_t page = sysconf(_SC_PAGESIZE), start = reinterpret_cast<uintptr_t>(matrix.lines) / page * page;
  madvise(reinterpret_cast<void*>(start), sizeof(Line) * matrix.panels * matrix.depth, MADV_DONTNEED);
}

}  // namespace kernels
