#include "draft.h"

#include <algorithm>
#include <cmath>

#include "alignment.h"

namespace whisper {
namespace {

// Breath and the fading of a word are this many decibels below speech, or more.
constexpr float fadedBy = 30;
// Nobody takes longer over one token. The rest of the sound that falls to it was skipped.
constexpr int longestToken = framesPerSecond;
constexpr int shortestEcho = 3;

bool continuesCharacter(char byte) { return (byte & 0xc0) == 0x80; }

// Takes out what the model wrote without listening to any new sound.
struct Sieve {
  void dropStrayPhrases();
  void dropEcho();
  void dropBrokenWord();
  bool isText(const Written& one) const { return one.token < vocabulary.end; }

  std::vector<Written>& written;
  const Vocabulary& vocabulary;
  const Encoding& encoding;
  int frames;
};

// A "Thank you" after the last word is written while attending to the silence beyond the sound.
void Sieve::dropStrayPhrases() {
  const auto isTimestamp = [&](const Written& one) { return !isText(one); };
  const auto isHeard = [&](const Written& one) { return focusOf(one, encoding) < frames; };
  auto end = std::find_if(std::find_if_not(written.begin(), written.end(), isTimestamp), written.end(), isTimestamp);
  for (auto first = end; (first = std::find_if_not(end, written.end(), isTimestamp)) != written.end();) {
    end = std::find_if(first, written.end(), isTimestamp);
    if (3 * std::count_if(first, end, isHeard) < end - first) end = written.erase(first, end);
  }
}

// Words that are really said again are heard in a later place. An echo goes back to the same sound.
void Sieve::dropEcho() {
  std::vector<int> places;
  for (size_t place = 0; place < written.size(); place++) {
    const std::string& text = isText(written[place]) ? vocabulary.text(written[place].token) : "";
    if (text.find_first_not_of(" .,!?") != text.npos) places.push_back(int(place));
  }
  const int count = int(places.size());
  for (int period = count / 2; period >= shortestEcho; period--) {
    int same = 0, echoed = 0;
    for (int i = count - period; i < count; i++) {
      const Written &own = written[places[i]], &earlier = written[places[i - period]];
      if (own.token != earlier.token) continue;
      same++;
      echoed += focusOf(own, encoding) - focusOf(earlier, encoding) < period;
    }
    if (5 * same >= 4 * period && 2 * echoed > same) return written.resize(places[count - period]);
  }
}

// In a script without spaces, only the last character goes.
void Sieve::dropBrokenWord() {
  constexpr size_t longestWord = 12;
  const auto startsWith = [&](auto isFirstByte) {
    return [=](const Written& one) { return !isText(one) || isFirstByte(vocabulary.text(one.token)[0]); };
  };
  const auto limit = written.rbegin() + std::min(longestWord, written.size());
  auto start = std::find_if(written.rbegin(), limit, startsWith([](char byte) { return byte == ' '; }));
  if (start == limit)
    start = std::find_if_not(written.rbegin(), limit,
                             [&](const Written& one) { return continuesCharacter(vocabulary.text(one.token)[0]); });
  if (start != limit) written.erase(start.base() - 1, written.end());
}

// A token gets the pauses beside it too, and any speech there that the model skipped.
Span spokenPart(Span span, int focus, const Timeline& timeline, float least) {
  if (span.size() > longestToken) {
    const int middle = std::clamp(focus, span.from, span.to);
    span = {std::max(span.from, middle - longestToken / 2), std::min(span.to, middle + longestToken / 2)};
  }
  return timeline.trimmed(span, 0, least);
}

std::vector<Piece> piecesOf(const std::vector<Written>& written, const Model& model, const Timeline& timeline,
                            Span window) {
  const float least = timeline.speechLevel(window) - fadedBy;
  const std::vector<Span> spans = align(written, *model.encoding, window.size());
  std::vector<Piece> pieces;
  for (size_t i = 0; i < written.size(); i++) {
    if (written[i].token >= model.vocabulary.end) continue;
    const std::string& text = model.vocabulary.text(written[i].token);
    const Span span = spokenPart({window.from + spans[i].from, window.from + spans[i].to},
                                 window.from + focusOf(written[i], *model.encoding), timeline, least);
    if (pieces.empty() || !continuesCharacter(text[0])) pieces.push_back({"", span, 1});
    pieces.back().text += text;
    pieces.back().span.to = span.to;
    pieces.back().confidence *= std::min(1.0f, std::exp(written[i].logProbability));
  }
  return pieces;
}

}  // namespace

Draft draftOf(Model& model, const Timeline& timeline, Span window, Language language, const std::string& prompt,
              bool translates) {
  const Tokens promptTokens = prompt.empty() ? Tokens() : model.vocabulary.tokenize(" " + prompt);
  auto [written, logProbability, isCutShort] = search(model, promptTokens, language, translates, window.size());
  Sieve sieve{written, model.vocabulary, *model.encoding, window.size()};
  if (isCutShort) sieve.dropBrokenWord();
  sieve.dropStrayPhrases();
  sieve.dropEcho();
  const int tokenCount =
      int(std::count_if(written.begin(), written.end(), [&](auto& one) { return sieve.isText(one); }));
  if (tokenCount == 0) return {language, {}, 0, logProbability, isCutShort};
  return {language, piecesOf(written, model, timeline, window), tokenCount, logProbability, isCutShort};
}

}  // namespace whisper
