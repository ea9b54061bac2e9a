// What has been read of a recording and what has not. It is told as it grows, so we can be stopped at any time.
#pragma once

#include <functional>
#include <vector>

#include "transcript.h"

class Account {
 public:
  // Gives a passage's `lacked`.
  using Lack = std::function<const char*(Language)>;

  Account(const Timeline& timeline, Lack lack)
      : timeline(timeline), lack(std::move(lack)), isSettled(timeline.whole().size()) {}

  // In any order.
  void add(Passage passage) {
    passage.lacked = lack(passage.language);
    untold.push_back(std::move(passage));
  }
  // No model has more to do there.
  void settle(Span span) { mark(span, true); }
  void reopen(Span span) { mark(span, false); }
  // It is speech, and no model found words for it.
  void giveUpOn(Span span) {
    settle(span);
    unclear.push_back(span);
  }

  // Writes a line of JSON, with the passages that are new since the last.
  void tell(bool isLast = false);

 private:
  void mark(Span span, bool value);
  std::vector<Span> unread() const;

  const Timeline& timeline;
  const Lack lack;
  std::vector<char> isSettled;
  Transcript untold;
  std::vector<Span> unclear;
};
