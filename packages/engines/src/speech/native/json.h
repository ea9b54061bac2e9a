// The engine's answers, as it writes them.
#pragma once

#include <string>

#include "router.h"

std::string quoted(const std::string& text);

// Times are in seconds, on the recording's own clock.
std::string toJson(const Answer& answer, const Timeline& timeline);
