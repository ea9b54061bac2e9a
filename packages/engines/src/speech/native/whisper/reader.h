// Has Whisper read a part a window at a time, and goes back for the speech that it skips.
#pragma once

#include "../speech-model.h"
#include "model.h"

namespace whisper {

class Reader : public SpeechModel {
 public:
  Reader(const std::string& path, int /* threads */) : model(path) {}

  Detection detect(Timeline& timeline, Span sound, Extent extent) { return model.listen(timeline, sound, extent); }
  bool isTurbo() const { return model.isTurbo(); }

  std::vector<Part> read(const Part& part, Job& job) override;

 private:
  void readWindow(const Part& window, Job& job, int depth, std::vector<Part>& unread);

  Model model;
};

}  // namespace whisper
