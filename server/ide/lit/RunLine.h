// The passes that a lit test's RUN lines name. The lines are read, never run.

#ifndef TENSOR_LSP_SERVER_IDE_LIT_RUNLINE_H
#define TENSOR_LSP_SERVER_IDE_LIT_RUNLINE_H

#include "server/syntax/Range.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace tlsp {

class Linter;

struct RunLine {
  /// Its first line.
  Range range;
  /// The flags that name registered passes, in order. For the user's compiler,
  /// all but those of the test's harness.
  std::vector<std::string> passFlags;
  /// The opt tool's other flags, without their dashes.
  std::vector<std::string> otherFlags;
  /// Empty unless the tool's output goes to FileCheck.
  std::string checkPrefix;
  /// All its lines, joined.
  std::string command;

  bool runsFileCheck() const {
    return llvm::StringRef(command).contains("FileCheck");
  }
  /// The passes, as `parsePipeline` takes them.
  std::string getPipeline() const;
  /// The same, with the other flags that decide what the tool reads and prints.
  std::string getCompilerFlags() const;
};

/// Those that start with mlir-opt or a tool like it, or that run FileCheck.
std::vector<RunLine> readRunLines(const Linter &linter);

} // namespace tlsp

#endif
