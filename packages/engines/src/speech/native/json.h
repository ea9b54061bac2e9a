// The engine's answers, as it writes them.
#pragma once

#include <string>
#include <vector>

#include "transcript.h"

std::string inQuotes(std::string_view text);

// Times are in seconds, on the recording's own clock.
std::string toJson(const Transcript& transcript, const Timeline& timeline);
std::string toJson(const std::vector<Span>& spans, const Timeline& timeline);
