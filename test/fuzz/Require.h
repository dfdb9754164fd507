#ifndef TENSOR_LSP_TEST_FUZZ_REQUIRE_H
#define TENSOR_LSP_TEST_FUZZ_REQUIRE_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

/// Unlike `assert`, it holds in a release build.
inline void require(bool holds, const llvm::Twine &what) {
  if (holds)
    return;
  llvm::errs() << "Does not hold: " << what << "\n";
  std::abort();
}

#endif
