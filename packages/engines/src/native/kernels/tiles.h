// The loops that every path shares. A path defines TARGET as its functions' attribute, and then gives `product` a type:
//
//   Integers, Floats   a register, as 32-bit lanes
//   panels             how many to work on at once, so that six rows of sums fill the registers
//   sums               what `add` takes and keeps
//   add                multiplies each lane of the right by the left's word, and adds that to a sum
//   widen              for `narrow` sums alone: adds each lane's two halves
//   left, right        turn a word, and a register of a line, into what `add` takes; `Plain` has the usual ones
#pragma once

#include <algorithm>
#include <cstring>

#include "paths.h"

namespace kernels {
namespace {

// `ofSigned8Bits` is for a path whose `right` takes the 128 out of each weight, so that its sums start at zero.
enum class Sums { of16Bits, of8Bits, ofSigned8Bits, narrow };

template <typename Integers>
struct Plain {
  TARGET static Integers left(int32_t word) { return Integers{} + word; }
  TARGET static Integers right(Integers columns) { return columns; }
};

constexpr int tileHeight = 6;
// It divides every panel's depth, and is no less than any path's `panels`.
constexpr int linesPerPrefetch = 4;
// So many bytes of rows stay in the second-level cache while the panels pass by.
constexpr size_t maxBlockBytes = 256 << 10;

// Weights come from memory once and are then used for every row, so the next ones are asked for meanwhile.
struct Prefetch {
  const char* next;
  ptrdiff_t step;
};

template <typename Vector>
TARGET inline Vector read(const void* from) {
  Vector values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

template <typename Steps, int height, int panels>
struct Tile {
  using Integers = typename Steps::Integers;
  using Floats = typename Steps::Floats;
  static constexpr int lanes = sizeof(Integers) / sizeof(int32_t), width = panels * panelWidth / lanes;
  using Registers = Integers[height][width];

  TARGET __attribute__((noinline)) static void multiply(const Left& left, const Right& right, const Result& result,
                                                        Prefetch prefetch) {
    const int depth = right.depth;
    prefetchResult(result);
    Registers totals = {};
    if constexpr (Steps::sums == Sums::narrow) {
      for (int line = 0; line < depth; line += linesPerGroup) {
        Registers sums;
        start(sums, left, depth + line / linesPerGroup);
        add(sums, left, right, line, linesPerGroup, prefetch);
#pragma GCC unroll 24
        for (int i = 0; i < height * width; i++)
          totals[i / width][i % width] += Steps::widen(sums[i / width][i % width]);
        // Keeps the totals in memory, since the sums need all the registers.
        asm("" : "+m"(totals));
      }
    } else {
      if constexpr (Steps::sums == Sums::of8Bits) start(totals, left, depth + depth / linesPerGroup);
      add(totals, left, right, 0, depth, prefetch);
    }
    write(totals, left, right, result);
  }

  TARGET __attribute__((always_inline)) static void prefetchResult(const Result& result) {
    for (int i = 0; i < height * panels; i++)
      __builtin_prefetch(result.values + i / panels * result.stride + i % panels * panelWidth, 1);
  }

  TARGET __attribute__((always_inline)) static void start(Registers& sums, const Left& left, int word) {
#pragma GCC unroll 24
    for (int i = 0; i < height * width; i++)
      sums[i / width][i % width] = Integers{} + left.words[i / width * left.stride + word];
  }

  TARGET __attribute__((always_inline)) static void add(Registers& sums, const Left& left, const Right& right,
                                                        int first, int count, Prefetch& prefetch) {
    const Line* line = right.lines + first;
    const int32_t* word = left.words + first;
    for (const Line* end = line + count; line != end; prefetch.next += prefetch.step) {
      __builtin_prefetch(prefetch.next, 0, 2);
#pragma GCC unroll 4
      for (int i = 0; i < linesPerPrefetch / panels; i++) addLine(sums, word++, left.stride, line++, right.depth);
    }
  }

  TARGET __attribute__((always_inline)) static void addLine(Registers& sums, const int32_t* word, ptrdiff_t stride,
                                                            const Line* line, ptrdiff_t depth) {
    decltype(Steps::right(Integers{})) columns[width];
#pragma GCC unroll 4
    for (int i = 0; i < width; i++) {
      columns[i] = Steps::right(read<Integers>(line[i * lanes / panelWidth * depth].ofColumn + i * lanes % panelWidth));
    }
#pragma GCC unroll 6
    for (int row = 0; row < height; row++) {
      const auto values = Steps::left(word[row * stride]);
#pragma GCC unroll 4
      for (int i = 0; i < width; i++) sums[row][i] = Steps::add(sums[row][i], columns[i], values);
    }
  }

  TARGET __attribute__((always_inline)) static void write(const Registers& totals, Left left, Right right,
                                                          Result result) {
#pragma GCC unroll 4
    for (int i = 0; i < width; i++) {
      const Floats scales = read<Floats>(right.scales + i * lanes);
      const Floats biases = right.biases ? read<Floats>(right.biases + i * lanes) : Floats{};
#pragma GCC unroll 6
      for (int row = 0; row < height; row++) {
        float* to = result.values + row * result.stride + i * lanes;
        Floats values = __builtin_convertvector(totals[row][i], Floats) * (scales * left.scales[row]) + biases;
        if (result.accumulates) values += read<Floats>(to);
        std::memcpy(to, &values, sizeof values);
      }
    }
  }
};

// Every row against a few panels, which stay in the cache.
template <typename Steps, template <typename, int, int> class Tile, int panels>
void multiplyPanels(const Left& left, const Right& right, const Result& result) {
  static constexpr decltype(&Tile<Steps, 1, panels>::multiply) ofHeight[tileHeight] = {
      Tile<Steps, 1, panels>::multiply, Tile<Steps, 2, panels>::multiply, Tile<Steps, 3, panels>::multiply,
      Tile<Steps, 4, panels>::multiply, Tile<Steps, 5, panels>::multiply, Tile<Steps, 6, panels>::multiply};
  const int tiles = (left.rows + tileHeight - 1) / tileHeight;
  Prefetch prefetch{reinterpret_cast<const char*>(right.lines + panels * right.depth),
                    std::min<int>(sizeof(Line), (linesPerPrefetch * sizeof(Line) + tiles - 1) / tiles)};
  for (int tile = 0, top = 0; tile < tiles;
       tile++, prefetch.next += prefetch.step * right.depth * panels / linesPerPrefetch) {
    // Even heights, since a tile of one or two rows waits on its own sums.
    const int height = (left.rows - top + tiles - tile - 1) / (tiles - tile);
    ofHeight[height - 1](left.part(top, height), right, result.from(top, 0), prefetch);
    top += height;
  }
}

template <typename Steps, template <typename, int, int> class OwnTile = Tile>
void product(const Left& left, const Right& right, const Result& result) {
  const int blocks = int((left.rows * left.stride * sizeof(int32_t) + maxBlockBytes - 1) / maxBlockBytes);
  const int blockHeight = blocks ? ((left.rows + blocks - 1) / blocks + tileHeight - 1) / tileHeight * tileHeight : 0;
  for (int top = 0; top < left.rows; top += blockHeight) {
    const Left rows = left.part(top, std::min(blockHeight, left.rows - top));
    for (int panel = 0, count; panel < right.panels; panel += count) {
      count = right.panels - panel >= Steps::panels ? Steps::panels : 1;
      const Product multiply =
          count == 1 ? multiplyPanels<Steps, OwnTile, 1> : multiplyPanels<Steps, OwnTile, Steps::panels>;
      multiply(rows, right.part(panel, count), result.from(top, panel * panelWidth));
    }
  }
}

}  // namespace
}  // namespace kernels
