// A RUN line of which we can tell exactly what it does: opt tools in a pipe
// that ends in FileCheck.

#ifndef TENSOR_LSP_SERVER_IDE_LIT_TESTCOMMAND_H
#define TENSOR_LSP_SERVER_IDE_LIT_TESTCOMMAND_H

#include "llvm/FileCheck/FileCheck.h"
#include "llvm/Support/Error.h"

namespace tlsp {

/// Reads the value of a switch as LLVM's tools do.
inline bool meansOn(llvm::StringRef value) {
  return value != "0" && !value.equals_insensitive("false");
}

struct OptCommand {
  std::string program;
  /// Without the input and the output.
  std::vector<std::string> flags;
};

struct TestCommand {
  /// The error says what we cannot be sure of.
  static llvm::Expected<TestCommand> read(llvm::StringRef command);

  /// It points into this object.
  llvm::FileCheckRequest getRequest() const;

  /// The first reads the test's file.
  std::vector<OptCommand> tools;

  /// Of FileCheck's options, the lists are kept apart.
  llvm::FileCheckRequest switches;
  std::vector<std::string> prefixes, commentPrefixes, excluded, definitions;
};

} // namespace tlsp

#endif
