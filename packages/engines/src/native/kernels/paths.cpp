#include "paths.h"

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace kernels {
namespace {

Path choose() {
  const char* setting = std::getenv("MEDIABUS_CPU");
  const std::string wanted = setting ? setting : "";
  std::string names;
  for (const Path& path : allPaths()) {
    if (!path.isSupported) continue;
    if (wanted.empty() || wanted == path.name) return path;
    names += (names.empty() ? "" : ", ") + std::string(path.name);
  }
  throw std::runtime_error("MEDIABUS_CPU must be one that this processor has: " + names);
}

}  // namespace

std::vector<Path> allPaths() {
  return {avx512Path(), avxVnniPath(), avx2Path(), i8mmPath(), dotProductPath(), portablePath()};
}

const Path& chosenPath() {
  static const Path path = choose();
  return path;
}

}  // namespace kernels
