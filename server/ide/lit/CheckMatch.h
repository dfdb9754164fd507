// One run of LLVM's FileCheck, with what it found as data. Lines count from 0.

#ifndef TENSOR_LSP_SERVER_IDE_LIT_CHECKMATCH_H
#define TENSOR_LSP_SERVER_IDE_LIT_CHECKMATCH_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/FileCheck/FileCheck.h"
#include <optional>

namespace tlsp {

struct CheckMatch {
  CheckMatch(llvm::FileCheckRequest request, llvm::StringRef checks,
             llvm::StringRef printed);

  struct Failure {
    /// Unset for a fault of the command line's own patterns or prefixes.
    std::optional<unsigned> line;
    std::string message;
    /// `CheckNone` if FileCheck cannot read the line.
    llvm::Check::FileCheckType type;
    /// How many colons of the line come before its pattern.
    unsigned colons = 0;
    /// The part of `output` that was searched, or else that was found.
    llvm::StringRef part;
    bool wasFound = false;
  };
  struct Hit {
    unsigned line;
    llvm::StringRef part;
    /// Set if the part is what a variable captured.
    std::string variable;
  };

  /// With white space as FileCheck sees it.
  llvm::SmallVector<char, 0> storage;
  llvm::StringRef output;
  /// FileCheck gives at most one between two labels, and none behind a label
  /// that fails.
  std::vector<Failure> failures;
  /// In the order of the lines.
  std::vector<Hit> hits;
  std::vector<unsigned> labelLines;
};

} // namespace tlsp

#endif
