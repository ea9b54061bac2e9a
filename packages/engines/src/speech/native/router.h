// Gives each part of a recording to the first model that knows its language.
#pragma once

#include "models.h"

// Tells the recording's account as it grows, to the last one.
void transcribe(const std::string& wavPath, const Hints& hints, Models& models);
