// Faster AVX2 versions of the operations that Whisper spends its time in, which ggml then calls in place of its own.
//
// Every thread of ggml's OpenMP team enters each kernel, and `omp for` shares out the work among them.
#pragma once

#include "ggml.h"

// Call this after the model has loaded: the loader would take us for a place to keep weights.
void useAvx2Kernels();

// whisper.cpp pads the window's keys to a multiple of 256 and does not mask the padding. Our attention stops here.
extern int windowFrames;

// A wide encoder's weights are repacked in place when they are first used.
void linear(ggml_tensor* result, bool isEncoder);
void attention(ggml_tensor* result);
