#include "vocabulary.h"

#include <cctype>

#include "decoder.h"

namespace parakeet {

Vocabulary::Vocabulary(const Weights& weights) : texts(blank + 1) {
  std::string_view rest = weights.bytes("vocabulary");
  for (int token = 0; token < blank && !rest.empty(); token++) {
    texts[token] = rest.substr(0, rest.find('\0'));
    tokens[texts[token]] = token;
    rest.remove_prefix(std::min(rest.size(), texts[token].size() + 1));
  }
}

int Vocabulary::find(std::string_view text) const {
  const auto entry = tokens.find(text);
  return entry == tokens.end() ? -1 : entry->second;
}

size_t markLength(std::string_view text) {
  if (text.empty()) return 0;
  const unsigned char first = text[0];
  if (first < 0x80) return !std::isalnum(first);
  // U+0080 to U+00BF hold ¿ and «, and U+2000 to U+203F the dashes and curly quotes.
  if (first == 0xc2) return std::min<size_t>(2, text.size());
  return text.substr(0, 2) == "\xe2\x80" ? std::min<size_t>(3, text.size()) : 0;
}

}  // namespace parakeet
