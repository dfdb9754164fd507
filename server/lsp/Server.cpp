#include "server/lsp/Server.h"

namespace tlsp {

int runServer(const mlir::DialectRegistry &registry, ServerOptions options) {
  return 2;
}

} // namespace tlsp
