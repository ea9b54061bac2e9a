// Whisper times only its phrases. This estimates when each token of one is said.
#pragma once

#include "../transcript.h"
#include "decoder.h"

// Shares the phrase's sound among its tokens by the length of their text, so that pauses fall between them.
std::vector<Piece> piecesOf(const Phrase& phrase, const Model& model, const Timeline& timeline, Span window);
