#include "progress.h"

#include <chrono>
#include <iostream>

void reportProgress() {
  using namespace std::chrono;
  static steady_clock::time_point last;
  if (steady_clock::now() - last < 100ms) return;
  last = steady_clock::now();
  std::cout << R"({"state":"working"})" << std::endl;
}

void reportTurn(const char* family) { std::cout << R"({"state":"working","model":")" << family << "\"}" << std::endl; }

Loading::Loading() { std::cout << R"({"state":"loading"})" << std::endl; }

Loading::~Loading() { std::cout << R"({"state":"loaded"})" << std::endl; }
