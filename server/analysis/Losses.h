// What the steps of a canonicalization take from the user. The stock pass may
// do that, but a safe fix may not.

#ifndef TENSOR_LSP_SERVER_ANALYSIS_LOSSES_H
#define TENSOR_LSP_SERVER_ANALYSIS_LOSSES_H

#include "dialect/canonicalize/Canonicalizer.h"

namespace tlsp {

struct Loss {
  /// From the mildest to the worst.
  enum class Kind : uint8_t {
    None,
    /// A branch or a loop. A fix of that very op may remove it.
    Branch,
    /// Only the assurance that the values stay the same.
    Assurance,
    /// An op gets an operand of a less static type.
    StaticType,
    /// A shape changes under an unknown encoding.
    EncodedShape,
    /// What a cast asserts, and nothing proves.
    Assertion,
    /// An op with side effects.
    Effect,
  };

  explicit operator bool() const { return kind != Kind::None; }
  bool isUnsafe() const { return kind > Kind::Branch; }
  /// For the end of a fix's title, such as ", removing a memref.store".
  std::string describe() const;

  Kind kind = Kind::None;
  /// For `Branch` and `Effect`: the original op that goes.
  mlir::Operation *op = nullptr;
  /// The step's own, whatever else it loses.
  llvm::StringRef whyNotChecked;
};

/// For the end of a fix's title; empty if `why` is.
std::string describeUnchecked(llvm::StringRef why);

/// The worst loss of each step.
std::vector<Loss> findLosses(const Canonicalized &run);

} // namespace tlsp

#endif
