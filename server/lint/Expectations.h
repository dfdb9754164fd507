// The `expected-error` comments of lit tests, read as `mlir-opt
// --verify-diagnostics` reads them.

#ifndef TENSOR_LSP_SERVER_LINT_EXPECTATIONS_H
#define TENSOR_LSP_SERVER_LINT_EXPECTATIONS_H

#include "server/analysis/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace tlsp {

class Directives;

struct Expectation {
  /// From `expected-` to the closing braces.
  Range range;
  /// "error", "warning", "note" or "remark".
  llvm::StringRef kind;
  bool isRegex = false;
  /// What follows the `@`; empty for the comment's own line.
  llvm::StringRef designator;
  /// What stands between the braces.
  llvm::StringRef pattern;
  /// The start of the line that it is about; none for `@unknown`, or if there
  /// is no such line.
  std::optional<Offset> line;

  bool matches(llvm::StringRef message) const;
};

/// In the order of the text.
std::vector<Expectation> readExpectations(llvm::StringRef text,
                                          const Directives &directives);

/// The edit that makes a test expect `error` and its notes, and leaves each of
/// `expectations` about the line that it is about now.
TextEdit addExpectation(llvm::StringRef text,
                        llvm::ArrayRef<Expectation> expectations,
                        const Note &error, llvm::ArrayRef<Note> notes);

/// Whether a RUN line does more with the file than parse, verify and print it.
bool runsPasses(llvm::StringRef text, const Directives &directives);

} // namespace tlsp

#endif
