// Gives each part of a recording to the model that knows its language.
#pragma once

#include "models.h"
#include "transcript.h"

struct Answer {
  Transcript transcript;
  // Some of it is in a language that Parakeet lacks, and the larger Whisper was not there to read that.
  bool lackedLarger = false;
  // Of speech that no model found words for.
  int unreadFrames = 0;
};

// How many frames of a pause to keep.
int longestPause(const Models& models);

Answer transcribe(Timeline& timeline, Models& models, const Hints& hints);
