// The file that setup/parakeet-file.ts writes, mapped into memory. Its matrices are already packed for the products.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "../kernels/paths.h"

namespace parakeet {

// Each getter throws std::runtime_error unless the file has that tensor, in that size.
class Weights {
 public:
  // The captioner keeps its model in the same way, under its own names.
  explicit Weights(const std::string& path, std::string model = "Parakeet",
                   std::string_view formatName = "mediabus parakeet 1");

  const float* floats(const std::string& name, size_t count) const;
  kernels::Right matrix(const std::string& name, int outputs, int inputs) const;
  // A layer's `weight` and `bias`.
  kernels::Right biasedMatrix(const std::string& layer, int outputs, int inputs) const;
  std::string_view bytes(const std::string& name) const;

 private:
  const char* sized(const std::string& name, size_t size) const;
  [[noreturn]] void refuse(const std::string& reason) const;

  std::string model;
  std::shared_ptr<const char> mapping;
  std::map<std::string, std::string_view> records;
};

// Gives back the memory of a mapped matrix that is seldom used. It is read from the file again when it is.
void release(const kernels::Right& matrix);

}  // namespace parakeet
