// When each token is said. Some of the decoder's heads attend to the very sound that it is about to write down.
#pragma once

#include <vector>

#include "search.h"

namespace whisper {

// The frame that those heads attend to most. That may be in the silence after the sound.
int focusOf(const Written& token, const Encoding& encoding);

// Shares out the first `frames` among the tokens, in order, as best fits their attention.
std::vector<Span> align(const std::vector<Written>& written, const Encoding& encoding, int frames);

}  // namespace whisper
