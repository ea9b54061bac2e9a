#pragma once

#include <filesystem>
#include <fstream>
#include <vector>

inline std::vector<float> readSamples(const std::string& path) {
  std::vector<float> samples(std::filesystem::file_size(path) / sizeof(float));
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(samples.data()), samples.size() * sizeof(float));
  return samples;
}
