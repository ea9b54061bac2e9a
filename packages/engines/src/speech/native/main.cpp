// Usage: speech-engine WHISPER THREADS [PARAKEET DETECTOR LARGER keep|swap]
//
// Keeps the models loaded, and answers each request on standard input with lines of JSON on standard output: those
// of progress.h and account.h, up to an account that is the last, or an error.
// A request is four fields, each ended by a zero byte: the path of a WAV file, a language or nothing, the languages to
// expect with spaces between them, and a prompt. Among the expected, `Hant` asks for traditional Chinese characters, and
// `English` for a translation.

#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <optional>
#include <sstream>
#include <thread>

#include "../../native/kernels/paths.h"
#include "json.h"
#include "router.h"

// Apple's compiler has no header for it.
extern "C" void omp_set_num_threads(int);

namespace {

constexpr size_t maxFieldBytes = 8192;
constexpr int maxThreads = 64;

struct Request {
  std::string path, language, expected, prompt;
};

// Reads to the end of the request whatever its length, so that the next one starts in its place.
std::optional<Request> readRequest() {
  Request request;
  bool isTooLong = false;
  for (std::string* field : {&request.path, &request.language, &request.expected, &request.prompt}) {
    for (char byte; std::cin.get(byte) && byte != '\0';) {
      if (field->size() < maxFieldBytes)
        *field += byte;
      else
        isTooLong = true;
    }
  }
  if (!std::cin) return std::nullopt;
  if (isTooLong) {
    throw std::runtime_error("a field of the request is longer than " + std::to_string(maxFieldBytes) + " bytes");
  }
  return request;
}

// A language that is not one of Whisper's is left out.
Hints hintsOf(const Request& request) {
  Hints hints{languageOf(request.language), {}, false, request.prompt};
  std::istringstream codes(request.expected);
  for (std::string code; codes >> code;) {
    hints.isTraditionalChinese |= code == "Hant";
    hints.translates |= code == "English";
    if (languageOf(code) != unknownLanguage) hints.expected.push_back(languageOf(code));
  }
  return hints;
}

int threadCount(const char* argument) {
  const long count = std::strtol(argument, nullptr, 10);
  if (count < 1 || count > maxThreads) {
    throw std::runtime_error("THREADS must be from 1 to " + std::to_string(maxThreads));
  }
  return int(count);
}

// Nobody is left to read the answer once our parent has gone, however far into a recording we are.
void exitWithParent() {
  for (const pid_t parent = getppid(); getppid() == parent;)
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  std::_Exit(0);
}

void serve(Models& models) {
  while (true) {
    try {
      const std::optional<Request> request = readRequest();
      if (!request) return;
      transcribe(request->path, hintsOf(*request), models);
    } catch (const std::runtime_error& error) {
      std::cout << "{\"error\":" << inQuotes(error.what()) << "}" << std::endl;
    }
  }
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count != 3 && count != 7) {
      throw std::runtime_error("usage: speech-engine WHISPER THREADS [PARAKEET DETECTOR LARGER keep|swap]");
    }
    const auto optional = [&](int index) { return index < count ? arguments[index] : ""; };
    std::thread(exitWithParent).detach();
    const int threads = threadCount(arguments[2]);
    omp_set_num_threads(threads);
    // It can throw, which it must not do among threads.
    kernels::chosenPath();
    Models models({arguments[1], optional(3), optional(4), optional(5)}, threads,
                  optional(6) == std::string_view("keep"));
    serve(models);
  } catch (const std::exception& error) {
    std::cerr << error.what() << std::endl;
    return 1;
  }
}
