// Completion reads the tree of statements and the registry. It parses at most
// the statement at the cursor.

#ifndef TENSOR_LSP_SERVER_IDE_COMPLETION_H
#define TENSOR_LSP_SERVER_IDE_COMPLETION_H

#include "server/model/Document.h"

namespace tlsp {

struct CompletionItem {
  enum class Kind : uint8_t {
    Dialect,
    Op,
    Value,
    Block,
    Symbol,
    Type,
    Attribute,
    Keyword,
  };

  Kind kind;
  /// What it inserts.
  std::string label;
  std::string detail;
  /// An op's full name, to look its documentation up by.
  std::string opName;
};

struct Completions {
  /// The word that an item replaces.
  Range range;
  /// The best first.
  std::vector<CompletionItem> items;
  /// More would come for a longer word.
  bool isIncomplete = false;
};

Completions complete(const Document &document, Offset offset);

} // namespace tlsp

#endif
