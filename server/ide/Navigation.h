#ifndef TENSOR_LSP_SERVER_IDE_NAVIGATION_H
#define TENSOR_LSP_SERVER_IDE_NAVIGATION_H

#include "server/model/Document.h"

namespace tlsp {

/// A place that a `loc(...)` names, as written: lines and columns count from 1.
struct FilePlace {
  std::string file;
  uint32_t line = 0, column = 0;

  bool operator==(const FilePlace &) const = default;
};

struct Definitions {
  /// Where the name at the cursor is defined.
  std::optional<Range> name;
  /// Where the op or argument came from.
  std::vector<FilePlace> origins;
  /// The cursor is on a use, so the origins are second to the name.
  bool fromUse = false;
};

Definitions findDefinitions(const Document &document, Offset offset);

struct Reference {
  Range range;
  bool isDefinition;
};

/// Those of the name at `offset`, in the order of the text.
std::vector<Reference> findOccurrences(const Document &document, Offset offset);
/// The same, or on an op's name those of its results and its symbol.
std::vector<Reference> findReferences(const Document &document, Offset offset);

} // namespace tlsp

#endif
