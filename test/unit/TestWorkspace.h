#ifndef TENSOR_LSP_TEST_UNIT_TESTWORKSPACE_H
#define TENSOR_LSP_TEST_UNIT_TESTWORKSPACE_H

#include "dialect/ir/Registry.h"
#include "server/model/Document.h"

namespace tlsp {

inline std::unique_ptr<mlir::MLIRContext> createTestContext() {
  mlir::DialectRegistry registry;
  registerUpstreamDialects(registry);
  return createContext(registry);
}

/// One for the whole test program, as loading dialects takes a while.
inline Workspace &getTestWorkspace() {
  static auto *workspace =
      new Workspace(*createTestContext().release(), *new Watch);
  return *workspace;
}

} // namespace tlsp

#endif
