// How a fix names the canonicalizer's rewrites, so that a later run, in any
// process, can make those and no others.

#ifndef TENSOR_LSP_SERVER_LINT_REPLAY_H
#define TENSOR_LSP_SERVER_LINT_REPLAY_H

#include "dialect/rewrite/Canonicalizer.h"
#include "server/lint/Finding.h"
#include "llvm/ADT/DenseSet.h"

namespace tlsp {

/// The start of the op's statement; for an op without text, of its parent's.
Offset getOffset(mlir::Operation *op);

/// What a rewrite is to the fix that names it.
enum class Part : uint8_t {
  Goal,
  /// A goal that loses an attribute.
  LossyGoal,
  /// It came before a goal, which may need it.
  Cause,
};

Fix::Target describe(const Rewrite &rewrite, Part part);
Part getPart(const Fix::Target &target);

/// The rewrites and targets put in outlive it.
class RewriteSet {
public:
  void insert(const Fix::Target &target) { keys.insert(getKey(target)); }
  void insert(const Rewrite &rewrite) { keys.insert(getKey(rewrite)); }
  bool erase(const Rewrite &rewrite) { return keys.erase(getKey(rewrite)); }
  bool contains(const auto &item) const { return keys.contains(getKey(item)); }
  bool empty() const { return keys.empty(); }

  /// Options that make just these rewrites, while this set lives.
  CanonicalizeOptions getOptions() const;

private:
  using Key = std::tuple<Offset, uint32_t, llvm::StringRef>;
  static Key getKey(const Fix::Target &target);
  static Key getKey(const Rewrite &rewrite);

  llvm::DenseSet<Key> keys;
};

} // namespace tlsp

#endif
