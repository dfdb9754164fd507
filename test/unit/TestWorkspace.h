#ifndef TENSOR_LSP_TEST_UNIT_TESTWORKSPACE_H
#define TENSOR_LSP_TEST_UNIT_TESTWORKSPACE_H

#include "dialect/ir/Registry.h"
#include "server/model/Document.h"

namespace tlsp {

/// One for the whole test program, as loading dialects takes a while.
inline Workspace &getTestWorkspace() {
  static Workspace *workspace = [] {
    mlir::DialectRegistry registry;
    registerUpstreamDialects(registry);
    return new Workspace(*createContext(registry).release(), *new Watch);
  }();
  return *workspace;
}

} // namespace tlsp

#endif
