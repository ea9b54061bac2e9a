// Gives each part of a recording to the model that knows its language.
#pragma once

#include "account.h"
#include "models.h"

// How many frames of a pause to keep.
int longestPause(const Models& models);

void transcribe(Timeline& timeline, Models& models, const Hints& hints, Account& account);
