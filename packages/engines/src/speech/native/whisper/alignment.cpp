#include "alignment.h"

#include <algorithm>
#include <cmath>

namespace whisper {
namespace {

// For each token, a value for each frame.
using Table = std::vector<std::vector<float>>;

int headsOf(const Written& token, const Encoding& encoding) {
  return int(token.node->shares.size() / encoding.rows.size());
}

// One head's attention to the first `frames`, as shares of its attention to them all.
Table attentionOf(const std::vector<Written>& written, const Encoding& encoding, int head, int frames) {
  Table table;
  for (const Written& token : written) {
    std::vector<float>& shares = table.emplace_back(frames);
    float total = 1e-20f;
    for (size_t row = 0; row < encoding.rows.size(); row++) {
      const Span span = encoding.rows[row].span;
      const float each = token.node->shares[head * encoding.rows.size() + row] / span.size();
      for (int frame = span.from; frame < std::min(span.to, frames); frame++) total += shares[frame] = each;
    }
    for (float& share : shares) share /= total;
  }
  return table;
}

// Some frames draw every token's attention, so what counts is how a token stands out among the others there.
void addStandardised(const Table& table, Table& sums) {
  // Where no token listens, as in speech that was skipped, none must stand out by chance.
  const float leastDeviation = 0.5f / table[0].size();
  for (size_t frame = 0; frame < table[0].size(); frame++) {
    float mean = 0, variance = leastDeviation * leastDeviation;
    for (const auto& shares : table) mean += shares[frame] / table.size();
    for (const auto& shares : table) variance += (shares[frame] - mean) * (shares[frame] - mean) / table.size();
    for (size_t token = 0; token < table.size(); token++) {
      sums[token][frame] += (table[token][frame] - mean) / std::sqrt(variance);
    }
  }
}

}  // namespace

int focusOf(const Written& token, const Encoding& encoding) {
  const std::vector<Row>& rows = encoding.rows;
  std::vector<int> peaks;
  for (int head = 0; head < headsOf(token, encoding); head++) {
    const float* shares = &token.node->shares[head * rows.size()];
    size_t best = 0;
    for (size_t row = 0; row < rows.size(); row++) {
      if (shares[row] * rows[best].count > shares[best] * rows[row].count) best = row;
    }
    peaks.push_back(rows[best].span.from);
  }
  std::sort(peaks.begin(), peaks.end());
  return peaks[(peaks.size() - 1) / 2];
}

// Dynamic time warping: each frame goes to one token, and a token may get none.
std::vector<Span> align(const std::vector<Written>& written, const Encoding& encoding, int frames) {
  const int count = int(written.size());
  Table merits(count, std::vector<float>(frames));
  for (int head = 0; head < headsOf(written[0], encoding); head++) {
    addStandardised(attentionOf(written, encoding, head, frames), merits);
  }
  // The best total for the frames up to one, given to the tokens up to one.
  Table totals(count, std::vector<float>(frames + 1));
  for (int token = 0; token < count; token++) {
    for (int frame = 0; frame < frames; frame++) {
      const float ifOwn = totals[token][frame] + merits[token][frame];
      totals[token][frame + 1] = token == 0 ? ifOwn : std::max(ifOwn, totals[token - 1][frame + 1]);
    }
  }
  std::vector<Span> spans(count);
  for (int token = count - 1, frame = frames; token >= 0; token--) {
    spans[token].to = frame;
    while (frame > 0 && (token == 0 || totals[token][frame] > totals[token - 1][frame])) frame--;
    spans[token].from = frame;
  }
  return spans;
}

}  // namespace whisper
