#ifndef TENSOR_LSP_SERVER_SYNTAX_SECTIONS_H
#define TENSOR_LSP_SERVER_SYNTAX_SECTIONS_H

#include "server/syntax/Directives.h"
#include <vector>

namespace tlsp {

/// How a file is cut into chunks.
struct SplitRule {
  SplitRule() = default;
  /// What the RUN lines, and the substitutions for them, ask of the tool.
  SplitRule(llvm::StringRef text, const Directives &directives);

  /// Without RUN lines we split at `// -----` lines outside brackets, but the
  /// user's tool may not.
  bool isGuess = true;
  /// Empty if the file is one chunk.
  std::string marker = "// -----";

  bool operator==(const SplitRule &) const = default;
};

struct SectionExtent {
  /// What starts it, with its line if that holds nothing else. It is empty for
  /// the first section, and for a tool's output behind a dump.
  Range marker;
  Offset end;
  /// Whether it comes from a compiler's log, and so may hold other output.
  bool isDump;
};

/// Cuts the text at split markers and at the headers of pass dumps.
/// `passedOver` is set if a marker did not count for standing inside brackets.
std::vector<SectionExtent> findSections(llvm::StringRef text,
                                        const SplitRule &rule = {},
                                        bool *passedOver = nullptr);

/// Where the IR starts that a tool has printed behind the dump in `range`,
/// or else the end of that.
Offset findOutputBehindDump(llvm::StringRef text, Range range);

/// Whether a line that `range` touches has a marker or the header of a dump.
bool touchesSectionMarker(llvm::StringRef text, const SplitRule &rule,
                          Range range);

/// "After CSE (cse)" for the header of a pass dump, and otherwise empty.
llvm::StringRef getDumpTitle(llvm::StringRef line);

} // namespace tlsp

#endif
