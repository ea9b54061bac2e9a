// Usage: transcribe MODEL THREADS
//
// Parakeet alone, kept loaded. Each line of standard input is the path of a file of 16 kHz floats, and may go on with a
// tab and a prompt. Each answer is a line of words: text, start, end and confidence, with a tab after each word.

#include <cstdlib>
#include <iostream>

#include "../../../packages/engines/src/speech/native/parakeet/parakeet.h"
#include "samples.h"

int main(int, char** arguments) try {
  parakeet::Parakeet model(arguments[1], std::atoi(arguments[2]));
  for (std::string line; std::getline(std::cin, line);) {
    const std::string path = line.substr(0, line.find('\t'));
    const std::vector<float> samples = readSamples(path);
    for (const auto& [text, start, end, confidence] :
         model.transcribe(samples.data(), samples.size(), line.substr(path.size()))) {
      std::cout << text << ' ' << start << ' ' << end << ' ' << confidence << '\t';
    }
    std::cout << std::endl;
  }
} catch (const std::exception& error) {
  std::cerr << error.what();
  return 1;
}
