#include "server/ide/lit/MlirTests.h"

// cmake/MlirTests.cmake lists the functions by their mangled names.
#define TEST_PASS(NAME) extern "C" void NAME();
#define TEST_DIALECT(NAME) extern "C" void NAME(mlir::DialectRegistry &);
#include "MlirTests.inc"
#undef TEST_PASS
#undef TEST_DIALECT

void tlsp::registerTestPasses() {
  [[maybe_unused]] static bool done = [] {
#define TEST_PASS(NAME) NAME();
#define TEST_DIALECT(NAME)
#include "MlirTests.inc"
#undef TEST_PASS
#undef TEST_DIALECT
    return true;
  }();
}

void tlsp::registerTestDialects(mlir::DialectRegistry &registry) {
#define TEST_PASS(NAME)
#define TEST_DIALECT(NAME) NAME(registry);
#include "MlirTests.inc"
}
