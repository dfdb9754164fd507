// Real semantics for a user's own dialect: the plugins that mlir-opt loads, and
// dialects written in IRDL.

#ifndef TENSOR_LSP_DIALECT_IR_PLUGINS_H
#define TENSOR_LSP_DIALECT_IR_PLUGINS_H

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <string>
#include <vector>

namespace tlsp {

/// Absolute paths. Loading a library runs its code; an IRDL file is only data.
struct Plugins {
  std::vector<std::string> dialectLibraries, passLibraries, irdlFiles;

  bool hasLibraries() const {
    return !dialectLibraries.empty() || !passLibraries.empty();
  }
  auto operator<=>(const Plugins &) const = default;
};

struct PluginChoice {
  Plugins load;
  /// Libraries that were left out for want of trust. Tell the user.
  std::vector<std::string> untrusted;
};

/// Joins what the user asked for with what a repository's settings name. A
/// library that only the settings name needs `trustSettings`, which comes from
/// the user (`--trust-plugins`, or the editor), never from a repository's file.
PluginChoice choosePlugins(const Plugins &fromUser, const Plugins &fromSettings,
                           bool trustSettings);

/// False where MLIR is linked in: a plugin would bring a second copy of it.
bool canLoadLibraries();

/// As `createContext` of Registry.h, with the plugins' dialects and passes. A
/// library stays loaded and may crash, so call this in a worker process. The
/// error names the file at fault.
llvm::Expected<std::unique_ptr<mlir::MLIRContext>>
createContext(const mlir::DialectRegistry &registry, const Plugins &plugins);

} // namespace tlsp

#endif
