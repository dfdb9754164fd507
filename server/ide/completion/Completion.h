// Completion reads the tree of statements and the registry. It parses at most
// the statement at the cursor.

#ifndef TENSOR_LSP_SERVER_IDE_COMPLETION_COMPLETION_H
#define TENSOR_LSP_SERVER_IDE_COMPLETION_COMPLETION_H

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
  /// A space goes before an item, as the cursor touches a `:` or the like.
  bool needsSpace = false;
};

/// Many editors accept an item on Enter, so it offers nothing where a line may
/// be finished.
Completions complete(const Document &document, Offset offset);

} // namespace tlsp

#endif
