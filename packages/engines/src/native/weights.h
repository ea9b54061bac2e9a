// The file that weights-file.ts writes, mapped into memory. Its matrices are already packed for the products.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "kernels/paths.h"

namespace kernels {

// Each getter throws std::runtime_error unless the file has that tensor, in that size.
class Weights {
 public:
  // `model` is for messages. The file must start with `formatName`.
  Weights(const std::string& path, std::string model, std::string_view formatName);

  const float* floats(const std::string& name, size_t count) const;
  Right matrix(const std::string& name, int outputs, int inputs) const;
  // A layer's `weight` and `bias`.
  Right biasedMatrix(const std::string& layer, int outputs, int inputs) const;
  std::string_view bytes(const std::string& name) const;

 private:
  const char* sized(const std::string& name, size_t size) const;
  [[noreturn]] void refuse(const std::string& reason) const;

  std::string model;
  std::shared_ptr<const char> mapping;
  std::map<std::string, std::string_view> records;
};

// Gives back the memory of a mapped matrix that is seldom used. It is read from the file again when it is.
void release(const Right& matrix);

}  // namespace kernels
