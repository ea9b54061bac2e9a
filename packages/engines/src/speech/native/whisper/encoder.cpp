#include "encoder.h"

#include <cmath>

#include "../progress.h"
#include "spectrum.h"

namespace whisper {
namespace {

using namespace kernels;

constexpr int taps = 3;
// This far past the sound, the convolutions see only silence.
constexpr int fadingFrames = 4;

// A convolution's input around one row: each channel's three values side by side. Outside the rows there are zeros.
void unfold(const Frames& rows, int middle, int channels, float* to) {
  for (int tap = 0; tap < taps; tap++) {
    const int row = middle + tap - 1;
    const bool isInside = row >= 0 && row < rows.count;
    for (int channel = 0; channel < channels; channel++) to[channel * taps + tap] = isInside ? rows[row][channel] : 0;
  }
}

}  // namespace

Encoder::Encoder(const ModelFile& file, Bits bits)
    : file(file),
      width(file.sizes.width),
      positions(file.tensor("encoder.positional_embedding", windowFrames, width)),
      firstConvolution({partOf(file, "encoder.conv1", width, taps * file.sizes.melBands)}, Bits::sixteen),
      secondConvolution({partOf(file, "encoder.conv2", width, taps * width)}, Bits::sixteen) {
  for (int i = 0; i < file.sizes.encoderLayers; i++) {
    const std::string block = "encoder.blocks." + std::to_string(i) + ".";
    layers.push_back({{file, block, bits}, {file, block, bits}});
  }
}

const Encoding& Encoder::encode(const std::vector<float>& samples, std::vector<Row> rows) {
  encoding.logCounts.assign(roundUp(int(rows.size()), panelWidth), 0);
  std::transform(rows.begin(), rows.end(), encoding.logCounts.begin(), [](Row row) { return std::log(row.count); });
  encoding.rows = std::move(rows);
  embed(samples);
  hidden.resize(encoding.values.count, 4 * width);
  for (const Layer& layer : layers) {
#pragma omp parallel
    run(layer);
    reportProgress();
  }
  return encoding;
}

void Encoder::embed(const std::vector<float>& samples) {
  const int frames = std::min(windowFrames, int(samples.size()) / samplesPerFrame + fadingFrames);
  const int count = int(encoding.rows.size());
  const auto middleOf = [&](int row) { return (encoding.rows[row].span.from + encoding.rows[row].span.to - 1) / 2; };
  const auto fromSpectrum = [&](int row, float* to) { unfold(spectrum, row, file.sizes.melBands, to); };
  const auto fromHidden = [&](int row, float* to) {
    const int frame = middleOf(row) == windowFrames - 1 ? frames - 1 : std::min(middleOf(row), frames - 2);
    unfold(hidden, 2 * frame, width, to);
  };
  computeSpectrum(samples, file.melFilters, 2 * frames, spectrum);
  hidden.resize(2 * frames, width);
  Frames& rows = encoding.values;
  rows.resize(count, width);
#pragma omp parallel
  {
    firstConvolution.apply(hidden.count, fromSpectrum, hidden.from(0));
#pragma omp for
    for (int row = 0; row < hidden.count; row++) activate(hidden[row], width, hidden[row]);
    secondConvolution.apply(count, fromHidden, rows.from(0));
#pragma omp for
    for (int row = 0; row < count; row++) {
      float position[maxLength];
      positions.read(middleOf(row), position);
      activate(rows[row], width, rows[row]);
      for (int i = 0; i < width; i++) rows[row][i] += position[i];
    }
  }
}

void Encoder::run(const Layer& layer) {
  Frames& rows = encoding.values;
  layer.attention.in.apply(rows, hidden);
#pragma omp for schedule(dynamic)
  for (int column = 0; column < width; column += headSize) {
    thread_local Memory memory;
    memory.set(hidden, width + column, 2 * width + column);
    memory.attend(hidden, column, encoding.logCounts);
  }
  layer.attention.out.apply(rows.count, rowsOf(hidden, width), rows.added());
  layer.feedForward.apply(rows, hidden);
}

}  // namespace whisper
