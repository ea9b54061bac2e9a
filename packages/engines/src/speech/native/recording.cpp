#include "recording.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace {

constexpr int pcm = 1;
constexpr char tooShort[] = "the recording is shorter than its header says";

struct ChunkHeader {
  char name[4];
  uint32_t bytes;

  bool is(const char* wanted) const { return std::memcmp(name, wanted, sizeof name) == 0; }
};

struct Format {
  uint16_t encoding, channels;
  uint32_t sampleRate, bytesPerSecond;
  uint16_t bytesPerSample, bits;
};

template <typename Value>
bool read(std::istream& file, Value& value) {
  return bool(file.read(reinterpret_cast<char*>(&value), sizeof value));
}

}  // namespace

Recording::Recording(const std::string& path) : file(path, std::ios::binary) {
  if (!file) throw std::runtime_error("the recording could not be opened");
  ChunkHeader chunk{};
  char kind[4];
  const bool isWave = read(file, chunk) && chunk.is("RIFF") && read(file, kind) && std::memcmp(kind, "WAVE", 4) == 0;
  Format format{};
  while (isWave && read(file, chunk) && !chunk.is("data")) {
    const std::streamoff next = std::streamoff(file.tellg()) + chunk.bytes + chunk.bytes % 2;
    if (chunk.is("fmt ") && chunk.bytes >= sizeof format) read(file, format);
    file.seekg(next);
  }
  if (!file || format.encoding != pcm || format.channels != 1 || format.sampleRate != 16000 || format.bits != 16) {
    throw std::runtime_error("the recording is not a 16 kHz mono 16-bit WAV");
  }
  dataStart = file.tellg();
  if (file.seekg(0, std::ios::end).tellg() - dataStart < chunk.bytes) throw std::runtime_error(tooShort);
  frameCount = int(chunk.bytes / (samplesPerFrame * sizeof(int16_t)));
}

void Recording::readFrame(float* samples) {
  int16_t stored[samplesPerFrame];
  if (!read(file, stored)) throw std::runtime_error(tooShort);
  for (int i = 0; i < samplesPerFrame; i++) samples[i] = stored[i] / 32768.0f;
}

std::vector<float> Recording::levels() {
  std::vector<float> levels;
  float samples[samplesPerFrame];
  file.seekg(dataStart);
  for (int frame = 0; frame < frameCount; frame++) {
    readFrame(samples);
    // Taking away most of the previous sample leaves out hum and rumble, which would hide the pauses.
    float energy = 0;
    for (int i = 1; i < samplesPerFrame; i++) {
      const float change = samples[i] - 0.9f * samples[i - 1];
      energy += change * change;
    }
    levels.push_back(10 * std::log10(energy / samplesPerFrame + 1e-10f));
  }
  return levels;
}

std::vector<float> Recording::samples(const std::vector<int>& frames) {
  std::vector<float> samples(frames.size() * samplesPerFrame);
  for (size_t i = 0; i < frames.size(); i++) {
    const bool followsOn = i > 0 && frames[i] == frames[i - 1] + 1;
    if (!followsOn) file.seekg(dataStart + std::streamoff(frames[i]) * samplesPerFrame * 2);
    readFrame(&samples[i * samplesPerFrame]);
  }
  return samples;
}
