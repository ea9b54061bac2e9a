// The words of a prompt, as a trie of tokens that holds every way to spell each of them.
//
// A reading is lent a name's bonus letter by letter as it spells it, and loses it all again unless the word ends where
// the name does. So a name wins where the model found it nearly as likely as its own spelling, and nowhere else.
#pragma once

#include <map>
#include <string>

#include "vocabulary.h"

namespace parakeet {

class Names {
 public:
  // A place in the trie. A reading that is in no name is at the root.
  struct Node {
    std::map<int, const Node*> next;
    // What a reading holds here, and what it keeps if its word ends here.
    float lent = 0, earned = 0;
  };

  struct Move {
    const Node* to;
    float gain;
  };

  Names(const std::string& prompt, const Vocabulary& vocabulary);

  const Node* root() const { return &nodes.at(""); }
  Move follow(const Node* from, int token) const;
  // What a reading gains if its word ends here, which is never more than 0.
  static float settle(const Node* node) { return node->earned - node->lent; }

 private:
  void add(const std::string& name);

  const Vocabulary& vocabulary;
  // By the text so far.
  std::map<std::string, Node> nodes{{"", {}}};
};

}  // namespace parakeet
