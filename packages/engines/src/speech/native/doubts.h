// Finds where a model's words do not account for the sound.
#pragma once

#include <vector>

#include "transcript.h"

// The mean of their confidences, or 0 for no words.
float confidenceOf(const std::vector<Piece>& words);

// Those whose middle is in the span.
std::vector<Piece> wordsWithin(const std::vector<Piece>& words, Span span);

// The stretches whose words are unlikely, in order. Neighbours are joined.
std::vector<Span> unlikelyStretches(const Timeline& timeline, Span span, const std::vector<Piece>& words);

// Where there is no word for sound that is as loud as speech, for at least `shortestGap` frames.
std::vector<Span> gapsIn(const Timeline& timeline, Span span, const std::vector<Piece>& words, int shortestGap);
