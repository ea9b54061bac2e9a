// The engine's models, each loaded when it is first needed.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "speech-model.h"
#include "whisper/reader.h"

// All but the first may be empty, or name a file that is not there yet.
struct ModelPaths {
  std::string whisper, parakeet, detector, larger;
};

struct Family {
  const char* name;
  // Whether a part is worth loading one of its models for.
  bool (*mayKnow)(const Part&);
  std::unique_ptr<SpeechModel> (*load)(const std::string& path, int threads);
  // How many frames of a pause to leave in the sound, if it reads first.
  int longestPause;
};

struct ModelChoice {
  const Family& family;
  std::string path;
};

class Models {
 public:
  // Loads the one that every recording needs, while the first is still being decoded. Unless `keepsAll`, the large
  // models take turns in memory.
  Models(ModelPaths paths, int threads, bool keepsAll);

  // Those that are there now, in the order in which they get a part.
  std::vector<ModelChoice> readers() const;
  SpeechModel& loaded(const ModelChoice& choice);

  // Names the model that is not there, and for which the first Whisper reads a language.
  Account::Lack lacks() const;

  // The quickest Whisper there is, to tell languages with.
  whisper::Reader& detector();
  // A better one, to settle doubts, unless that is `turbo`: it is slow, and never suspects noise.
  whisper::Reader& judge();

 private:
  whisper::Reader& whisperAt(const std::string& path);

  const ModelPaths paths;
  const int threads;
  const bool keepsAll;
  std::map<std::string, std::unique_ptr<SpeechModel>> byPath;
};
