#include "account.h"

#include <algorithm>
#include <iostream>

#include "json.h"

void Account::mark(Span span, bool value) {
  std::fill(isSettled.begin() + span.from, isSettled.begin() + std::min<int>(span.to, isSettled.size()), value);
}

std::vector<Span> Account::unread() const {
  std::vector<Span> spans;
  const auto first = isSettled.begin(), end = isSettled.end();
  for (auto from = std::find(first, end, false); from != end;) {
    const auto to = std::find(from, end, true);
    const Span span{int(from - first), int(to - first)};
    if (timeline.soundIn(span) > 0) spans.push_back(span);
    from = std::find(to, end, false);
  }
  return spans;
}

void Account::tell(bool isLast) {
  std::cout << "{\"passages\":" << toJson(untold, timeline) << ",\"unread\":" << toJson(unread(), timeline)
            << ",\"unclear\":" << toJson(unclear, timeline) << std::boolalpha << ",\"isLast\":" << isLast << "}"
            << std::endl;
  untold.clear();
}
