// Tells our parent, which keeps the time, what the engine is doing. Each is a line of JSON.
#pragma once

// Some more work is done. It may be called often: at most ten a second are told.
void reportProgress();

// Names the family whose turn it is, so that a failure can.
void reportTurn(const char* family);

// A model is being loaded for as long as this lives.
struct Loading {
  Loading();
  ~Loading();
};
