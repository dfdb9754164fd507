// Finds for each section of a dump the IR as it stood before it. That may be an
// earlier section, a function inside one, or a module whose functions have been
// printed since. It reads little more than the starts of the lines.

#ifndef TENSOR_LSP_SERVER_DUMP_DUMPINDEX_H
#define TENSOR_LSP_SERVER_DUMP_DUMPINDEX_H

#include "server/dump/DumpedText.h"
#include <vector>

namespace tlsp {

/// Whole lines of IR in one section.
struct Piece {
  Range range;
  unsigned section;
  /// To be added to the indentation of each line.
  int shift = 0;

  bool operator==(const Piece &) const = default;
};

struct DumpSection {
  /// The header's line, and all up to the next section.
  Range headerLine, range;
  llvm::StringRef title;
  PassHeader header;
  /// The op that it prints, without aliases and other output.
  Range op;
  OpHead head;
  /// The op has no end, as when the compiler was killed; `op` is then empty.
  bool isCutOff = false;
  /// The section of an inliner that may have run this one's pass.
  unsigned inliner = UINT32_MAX;

  /// What to compare. Both are empty for a first section.
  std::vector<Piece> before, after;
  /// Of its op, only some functions have been printed before.
  bool isPartial = false;
  /// The latest section that `before` has a piece of.
  unsigned previous = 0;
  /// For each piece of `op`, in order, the section that it is compared with.
  std::vector<Piece> successors;
};

std::vector<DumpSection> indexDump(llvm::StringRef text);

} // namespace tlsp

#endif
