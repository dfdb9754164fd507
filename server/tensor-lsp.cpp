#include "mlir/IR/DialectRegistry.h"
#include "server/cli/Main.h"
#include <cstdlib>

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  // All output is flushed, and LLVM's destructors would only cost time.
  std::_Exit(tlsp::tensorLspMain(argc, argv, registry));
}
