// Tells which language is spoken where.
#pragma once

#include <vector>

#include "models.h"

// The parts follow one another with nothing left out. Noise and music get some language too, as a guess.
std::vector<Part> partsByLanguage(Job& job, Models& models);
