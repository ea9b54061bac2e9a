#include "pieces.h"

#include <algorithm>
#include <cmath>

namespace {

// Breath and the fading of a word are this many decibels below speech, or more.
constexpr float fadedBy = 30;

bool continuesCharacter(char byte) { return (byte & 0xc0) == 0x80; }

std::vector<int> spokenPlaces(const Timeline& timeline, Span span) {
  const float least = timeline.speechLevel(span) - fadedBy;
  const bool hasSound = timeline.soundIn(span) > 0;
  std::vector<int> places;
  for (int place = span.from; place < span.to; place++) {
    if (!hasSound || (timeline.isSound(place) && timeline.level(place) > least)) places.push_back(place);
  }
  if (places.empty()) places.push_back(span.from);
  return places;
}

}  // namespace

std::vector<Piece> piecesOf(const Phrase& phrase, const Model& model, const Timeline& timeline, Span window) {
  std::vector<Piece> pieces;
  size_t bytes = 0;
  for (const auto& [token, logProbability] : phrase.tokens) {
    const std::string text = model.text(token);
    if (pieces.empty() || !continuesCharacter(text[0])) pieces.push_back({"", {}, 1});
    pieces.back().text += text;
    pieces.back().confidence *= std::min(1.0f, std::exp(logProbability));
    bytes += text.size();
  }

  const Span span{window.from + std::min(phrase.startFrame, window.size() - 1), window.from + phrase.endFrame};
  const std::vector<int> places = spokenPlaces(timeline, span);
  size_t before = 0;
  for (Piece& piece : pieces) {
    const size_t first = places.size() * before / bytes;
    before += piece.text.size();
    const size_t end = places.size() * before / bytes;
    piece.span = {places[first], end > first ? places[end - 1] + 1 : places[first]};
  }
  return pieces;
}
