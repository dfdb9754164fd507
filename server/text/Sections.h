#ifndef TENSOR_LSP_SERVER_TEXT_SECTIONS_H
#define TENSOR_LSP_SERVER_TEXT_SECTIONS_H

#include "server/text/Range.h"
#include <vector>

namespace tlsp {

struct SectionExtent {
  /// The line that starts it, with its line break; empty for the first section.
  Range marker;
  Offset end;
  /// Whether it comes from a compiler's log, and so may hold other output.
  bool isDump;
};

/// Cuts the text at `// -----` lines and at the headers of pass dumps.
std::vector<SectionExtent> findSections(llvm::StringRef text);

/// Whether a line that `range` touches starts a section.
bool touchesSectionMarker(llvm::StringRef text, Range range);

/// "After CSE (cse)" for the header of a pass dump, and otherwise empty.
llvm::StringRef getDumpTitle(llvm::StringRef line);

} // namespace tlsp

#endif
