// Cuts speech at its pauses into stretches of a few seconds, each of which is likely to be in one language.
#pragma once

#include <optional>
#include <vector>

#include "timeline.h"

struct Stretch {
  Span span;
  // How many frames the pause at its start lasts. With none, the cut is at the quietest place.
  int pauseBefore;
};

// They follow one another with nothing left out.
std::vector<Stretch> stretchesOf(const Timeline& timeline, Span span);

// The part after the stretch's longest pause, if it has even a slight one with a word or two on each side.
std::optional<Stretch> secondPart(const Timeline& timeline, Span span);
