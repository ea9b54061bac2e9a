// Decides what a window says, in which language, and how far that can be trusted.
#pragma once

#include "draft.h"

namespace whisper {

struct Verdict {
  // It has no pieces for noise or music.
  Draft draft;
  float languageProbability = 0;
  bool isUnlikely = false;
  bool mayBeInOtherScript = false;
};

// While its best reading is doubtful, it tries the next likely language, and then another extent of the window.
Verdict verdictOn(const Part& window, Model& model, Job& job);

}  // namespace whisper
