#include "server/lint/Replay.h"
#include "server/lint/UnitContext.h"

namespace tlsp {

static constexpr uint32_t partCount = 3;

Offset getOffset(mlir::Operation *op) {
  return op ? UnitContext::getTarget(op).op : 0;
}

/// There is one way to erase an op, so that needs no name.
static llvm::StringRef getName(const Rewrite &rewrite) {
  return rewrite.kind == RewriteKind::EraseDead ? "" : rewrite.name;
}

Fix::Target describe(const Rewrite &rewrite, Part part) {
  return {getOffset(rewrite.origin),
          uint32_t(rewrite.kind) * partCount + uint32_t(part),
          getName(rewrite).str()};
}

Part getPart(const Fix::Target &target) {
  return Part(target.code % partCount);
}

RewriteSet::Key RewriteSet::getKey(const Fix::Target &target) {
  return {target.op, target.code / partCount, target.name};
}

RewriteSet::Key RewriteSet::getKey(const Rewrite &rewrite) {
  return {getOffset(rewrite.origin), uint32_t(rewrite.kind), getName(rewrite)};
}

CanonicalizeOptions RewriteSet::getOptions() const {
  return {.allow = [this](const Rewrite &rewrite) { return contains(rewrite); },
          .hoistConstants = false};
}

} // namespace tlsp
