#include "json.h"

namespace {

std::string seconds(int frame) { return std::to_string(double(frame) / framesPerSecond); }

std::string timesOf(Span span, const Timeline& timeline) {
  const auto [start, end] = timeline.locate(span);
  return "\"start\":" + seconds(start) + ",\"end\":" + seconds(end);
}

template <typename Value, typename Write>
std::string list(const std::vector<Value>& values, Write write) {
  std::string json;
  for (const Value& value : values) json += (json.empty() ? "" : ",") + write(value);
  return "[" + json + "]";
}

}  // namespace

std::string inQuotes(std::string_view text) {
  std::string json = "\"";
  for (unsigned char byte : text) {
    if (byte == '"' || byte == '\\') json += '\\';
    json += byte < ' ' ? ' ' : char(byte);
  }
  return json + '"';
}

std::string toJson(const Transcript& transcript, const Timeline& timeline) {
  const auto writePiece = [&](const Piece& piece) {
    return "{" + timesOf(piece.span, timeline) + ",\"text\":" + inQuotes(piece.text) +
           ",\"confidence\":" + std::to_string(piece.confidence) + "}";
  };
  const auto writePassage = [&](const Passage& passage) {
    return "{\"model\":" + inQuotes(passage.model) + ",\"language\":" + inQuotes(codeOf(passage.language)) +
           ",\"languageProbability\":" + std::to_string(passage.languageProbability) +
           ",\"isDoubtful\":" + (passage.isDoubtful ? "true" : "false") +
           (passage.lacked ? ",\"lacked\":" + inQuotes(passage.lacked) : "") +
           ",\"pieces\":" + list(passage.pieces, writePiece) + "}";
  };
  return list(transcript, writePassage);
}

std::string toJson(const std::vector<Span>& spans, const Timeline& timeline) {
  return list(spans, [&](Span span) { return "{" + timesOf(span, timeline) + "}"; });
}
