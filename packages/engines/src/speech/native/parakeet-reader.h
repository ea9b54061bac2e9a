// Has Parakeet read what it can, and checks its work: it skips passages, and writes nonsense for other languages.
#pragma once

#include <string>
#include <vector>

#include "account.h"
#include "languages.h"

struct Leftover {
  Span span;
  // Else it may be noise.
  bool isSpeech;
};

class ParakeetReader {
 public:
  ParakeetReader(Timeline& timeline, Models& models, const std::string& prompt, Account& account)
      : timeline(timeline), models(models), prompt(prompt), account(account) {}

  void read(const LanguageRun& run);

  // What is left for Whisper, in order.
  std::vector<Leftover> leftovers;

 private:
  using Words = std::vector<Piece>;

  Words wordsIn(Span span);
  void check(const LanguageRun& window, const Words& words);
  void accept(const LanguageRun& part, const Words& words, int depth);
  void reconsider(const LanguageRun& doubt, const Words& words, int depth);
  void leaveForWhisper(Span span, bool isSpeech);

  Timeline& timeline;
  Models& models;
  const std::string& prompt;
  Account& account;
};
