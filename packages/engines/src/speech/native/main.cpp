// Usage: whisper-engine MODEL THREADS
//
// Keeps a Whisper model loaded, and answers each request on standard input with one line of JSON on standard output.
// A request is three fields, each ended by a zero byte: the path of a WAV file, a language or nothing, and a prompt.

#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <optional>
#include <thread>

#include "recording.h"
#include "transcriber.h"

namespace {

constexpr size_t maxFieldBytes = 8192;
constexpr int maxThreads = 64;

std::string quoted(const std::string& text) {
  std::string json = "\"";
  for (unsigned char byte : text) {
    if (byte == '"' || byte == '\\') json += '\\';
    json += byte < ' ' ? ' ' : char(byte);
  }
  return json + '"';
}

std::string toJson(const Transcript& transcript) {
  const auto seconds = [](int frame) { return std::to_string(double(frame) / framesPerSecond); };
  std::string segments;
  for (const Phrase& phrase : transcript.phrases) {
    if (!segments.empty()) segments += ',';
    segments += "{\"start\":" + seconds(phrase.startFrame) + ",\"end\":" + seconds(phrase.endFrame);
    segments += ",\"text\":" + quoted(phrase.text) + "}";
  }
  const std::string guess = transcript.isLanguageGuess ? "true" : "false";
  return "{\"language\":" + quoted(transcript.language) + ",\"isLanguageGuess\":" + guess + ",\"segments\":[" +
         segments + "]}";
}

// Reads to the end of the request whatever its length, so that the next one starts in its place.
std::optional<Request> readRequest() {
  Request request;
  bool isTooLong = false;
  for (std::string* field : {&request.path, &request.language, &request.prompt}) {
    for (char byte; std::cin.get(byte) && byte != '\0';) {
      if (field->size() < maxFieldBytes) *field += byte;
      else isTooLong = true;
    }
  }
  if (!std::cin) return std::nullopt;
  if (isTooLong) {
    throw std::runtime_error("a field of the request is longer than " + std::to_string(maxFieldBytes) + " bytes");
  }
  return request;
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

void serve(Model& model) {
  Decoder decoder(model);
  while (true) {
    try {
      const std::optional<Request> request = readRequest();
      if (!request) return;
      std::cout << toJson(transcribe(model, decoder, *request)) << std::endl;
    } catch (const std::runtime_error& error) {
      std::cout << "{\"error\":" << quoted(error.what()) << "}" << std::endl;
    }
  }
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count != 3) throw std::runtime_error("usage: whisper-engine MODEL THREADS");
    std::thread(exitWithParent).detach();
    Model model(arguments[1], threadCount(arguments[2]));
    serve(model);
  } catch (const std::exception& error) {
    std::cerr << error.what() << std::endl;
    return 1;
  }
}
