// What has been read of a recording and what has not. It is told as it grows, so we can be stopped at any time.
#pragma once

#include <vector>

#include "transcript.h"

class Account {
 public:
  explicit Account(const Timeline& timeline) : timeline(timeline), isSettled(timeline.whole().size()) {}

  // In any order.
  void add(Passage passage) { untold.push_back(std::move(passage)); }
  // No model has more to do there.
  void settle(Span span) { mark(span, true); }
  void reopen(Span span) { mark(span, false); }
  // It is speech, and no model found words for it.
  void giveUpOn(Span span) { unclear.push_back(span); }

  // Writes a line of JSON, with the passages that are new since the last.
  void tell(bool isLast = false);

  // Some of it is in a language that Parakeet lacks, and the larger Whisper was not there to read that.
  bool lackedLarger = false;

 private:
  void mark(Span span, bool value);
  std::vector<Span> unread() const;

  const Timeline& timeline;
  std::vector<char> isSettled;
  Transcript untold;
  std::vector<Span> unclear;
};
