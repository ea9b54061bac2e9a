#include "vocabulary.h"

#include <stdexcept>
#include <unordered_map>

#include "rows.h"

namespace whisper {

Vocabulary::Vocabulary(const ModelFile& file)
    : size(file.sizes.tokens),
      end(Token(file.texts.size())),
      start(end + 1),
      firstTimestamp(size - windowFrames - 1),
      texts(file.texts) {
  if (languageCount != 99 && languageCount != 100) {
    throw std::runtime_error("the Whisper model could not be loaded: it is not a multilingual one");
  }
}

// Byte-pair encoding. A token's number is also its rank among the merges, and none has a space but at its start.
Tokens Vocabulary::tokenize(const std::string& text) const {
  std::unordered_map<std::string_view, Token> ranks;
  for (Token token = 0; token < end; token++) ranks.emplace(texts[token], token);
  const auto rankOf = [&](size_t from, size_t to) {
    const auto found = ranks.find(std::string_view(text).substr(from, to - from));
    return found == ranks.end() ? end : found->second;
  };

  Tokens tokens;
  for (size_t from = 0, to; from < text.size(); from = to) {
    to = std::min(text.find(' ', from + 1), text.size());
    std::vector<size_t> cuts;
    for (size_t cut = from; cut <= to; cut++) cuts.push_back(cut);
    while (true) {
      std::pair<Token, size_t> best{end, 0};
      for (size_t i = 1; i + 1 < cuts.size(); i++) best = std::min(best, {rankOf(cuts[i - 1], cuts[i + 1]), i});
      if (best.first == end) break;
      cuts.erase(cuts.begin() + best.second);
    }
    for (size_t i = 1; i < cuts.size(); i++) {
      if (const Token token = rankOf(cuts[i - 1], cuts[i]); token != end) tokens.push_back(token);
    }
  }
  return tokens;
}

}  // namespace whisper
