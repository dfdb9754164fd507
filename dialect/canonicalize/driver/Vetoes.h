// MLIR cannot take a rewrite back. One that turns out faulty is noted here, and
// the run starts over without it.

#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_VETOES_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_VETOES_H

#include "dialect/canonicalize/driver/Attempt.h"

namespace tlsp {

struct Guard;

struct Veto {
  Rewrite rewrite;
  /// Of the root when it went wrong; without one the veto always holds.
  std::optional<size_t> fingerprint;
  /// None if the rewrite is right, but touches a stand-in.
  std::optional<Fault> fault;
  /// The guard that objected, if one did.
  const Guard *guard = nullptr;
};

class Vetoes {
public:
  void add(Veto veto) {
    if (ignoresFingerprints)
      veto.fingerprint.reset();
    vetoes[{veto.rewrite.origin, veto.rewrite.name.data()}].push_back(
        std::move(veto));
  }

  /// The pointer is good until the next `add`.
  const Veto *find(const Rewrite &rewrite, const Snapshot &root) const {
    auto entry = vetoes.find({rewrite.origin, rewrite.name.data()});
    if (entry == vetoes.end())
      return nullptr;
    size_t fingerprint = root.getFingerprint();
    // The latest goes first: it may be of a guard's own attempt.
    for (const Veto &veto : llvm::reverse(entry->second))
      if (veto.fingerprint.value_or(fingerprint) == fingerprint)
        return &veto;
    return nullptr;
  }

  /// Makes later vetoes hold everywhere. Of those there are only so many.
  void broaden() { ignoresFingerprints = true; }

private:
  /// Names are uniqued, so their addresses will do.
  llvm::DenseMap<std::pair<mlir::Operation *, const char *>,
                 llvm::SmallVector<Veto, 1>>
      vetoes;
  bool ignoresFingerprints = false;
};

} // namespace tlsp

#endif
