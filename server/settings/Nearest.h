#ifndef TENSOR_LSP_SERVER_SETTINGS_NEAREST_H
#define TENSOR_LSP_SERVER_SETTINGS_NEAREST_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"

namespace tlsp {

/// "unknown key 'selct'; did you mean 'select'?"
template <typename Names>
llvm::Error createUnknownNameError(llvm::StringRef kind, llvm::StringRef name,
                                   const Names &known) {
  llvm::StringRef nearest =
      *llvm::min_element(known, [&](llvm::StringRef a, llvm::StringRef b) {
        return name.edit_distance_insensitive(a) <
               name.edit_distance_insensitive(b);
      });
  return llvm::createStringError("unknown " + kind + " '" + name +
                                 "'; did you mean '" + nearest + "'?");
}

} // namespace tlsp

#endif
