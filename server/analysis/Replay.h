// How a fix names the canonicalizer's rewrites, so that a later run, in any
// process, can make those and no others.

#ifndef TENSOR_LSP_SERVER_ANALYSIS_REPLAY_H
#define TENSOR_LSP_SERVER_ANALYSIS_REPLAY_H

#include "server/analysis/DocumentAnalysis.h"
#include "server/analysis/Finding.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

namespace tlsp {

/// What a rewrite is to the fix that names it.
enum class Part : uint8_t {
  Goal,
  /// The goal of an unsafe fix, which loses what the title names.
  LossyGoal,
  /// It came before a goal, which may need it.
  Cause,
};

/// How much a fix makes before its goals: nothing, its nearest causes, or all.
enum class Reach { Goals, Surroundings, WholeUnit };

Fix::Target describe(const Rewrite &rewrite, Part part);
Part getPart(const Fix::Target &target);

/// The rewrites and targets put in outlive it.
class RewriteSet {
public:
  void insert(const Fix::Target &target) {
    add(getKey(target), getPart(target));
  }
  void insert(const Rewrite &rewrite, Part part = Part::Goal) {
    add(getKey(rewrite), part);
  }
  bool erase(const Rewrite &rewrite) { return parts.erase(getKey(rewrite)); }
  bool contains(const auto &item) const { return parts.contains(getKey(item)); }
  bool empty() const { return parts.empty(); }
  bool hasLossyGoal() const { return isLossy; }

  /// Makes just these rewrites and tidies up after them, short of any step that
  /// `isBarred`, or that loses what its part does not allow.
  llvm::Expected<Canonicalized>
  replay(const DocumentAnalysis &analysis, Statement &unit,
         llvm::ArrayRef<mlir::Operation *> focus = {},
         llvm::function_ref<bool(const Step &)> isBarred = {}) const;

private:
  using Key = std::tuple<Offset, uint32_t, llvm::StringRef>;
  static Key getKey(const Fix::Target &target);
  static Key getKey(const Rewrite &rewrite);
  void add(Key key, Part part);

  llvm::DenseMap<Key, Part> parts;
  bool isLossy = false;
};

} // namespace tlsp

#endif
