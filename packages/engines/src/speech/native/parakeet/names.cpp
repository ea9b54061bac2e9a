#include "names.h"

#include <algorithm>
#include <deque>

#include "decoder.h"

namespace parakeet {
namespace {

// The last ones count, as with Whisper.
constexpr size_t maxNames = 200;
constexpr size_t maxNameBytes = 60;

// In the logarithm of a probability. A short name sounds like many other words, and a long one like few.
constexpr float bonusPerLetter = 3, maxBonus = 24;
float bonusFor(int letters) {
  return std::min(maxBonus, bonusPerLetter * std::max(letters - 3.0f, (letters - 1) / 2.0f));
}

int letterCount(std::string_view text) {
  return int(std::count_if(text.begin(), text.end(), [](char byte) { return byte != ' ' && (byte & 0xc0) != 0x80; }));
}

// A hyphen, apostrophe or dot between letters is part of a name.
std::deque<std::string> wordsOf(std::string_view text) {
  std::deque<std::string> words;
  while (!text.empty()) {
    size_t end = 0;
    const auto joins = [&] {
      return end > 0 && end + 1 < text.size() && std::strchr("-'.", text[end]) && !markLength(text.substr(end + 1));
    };
    while (end < text.size() && (!markLength(text.substr(end)) || joins())) end++;
    if (end > 0 && end <= maxNameBytes) words.emplace_back(text.substr(0, end));
    if (words.size() > maxNames) words.pop_front();
    text.remove_prefix(end + markLength(text.substr(end)));
  }
  return words;
}

}  // namespace

Names::Names(const std::string& prompt, const Vocabulary& vocabulary) : vocabulary(vocabulary) {
  for (const std::string& word : wordsOf(prompt)) add(" " + word);
}

void Names::add(const std::string& name) {
  const int letters = std::max(1, letterCount(name));
  const float bonus = bonusFor(letters);
  for (size_t end = 1; end <= name.size(); end++) {
    Node& node = nodes[name.substr(0, end)];
    node.lent = std::max(node.lent, bonus * letterCount(name.substr(0, end)) / letters);
    if (end == name.size()) node.earned = bonus;
    for (size_t start = 0; start < end; start++) {
      const int token = vocabulary.find(std::string_view(name).substr(start, end - start));
      if (token >= 0) nodes[name.substr(0, start)].next[token] = &node;
    }
  }
}

Names::Move Names::follow(const Node* from, int token) const {
  if (token == blank) return {from, 0};
  if (const auto next = from->next.find(token); next != from->next.end()) {
    return {next->second, next->second->lent - from->lent};
  }
  if (!markLength(vocabulary.text(token))) return {root(), -from->lent};
  const auto start = root()->next.find(token);
  const Node* to = start == root()->next.end() ? root() : start->second;
  return {to, settle(from) + to->lent};
}

}  // namespace parakeet
