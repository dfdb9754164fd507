// What a rule of the second wave sees, and how it reports.

#ifndef TENSOR_LSP_SERVER_LINT_UNITCONTEXT_H
#define TENSOR_LSP_SERVER_LINT_UNITCONTEXT_H

#include "dialect/canonicalize/Canonicalizer.h"
#include "server/analysis/UnitReport.h"
#include "server/lint/Rule.h"
#include "server/model/Document.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace tlsp {

class Linter;
class ValueOutcomes;
struct Settings;

/// The unit is under a `SoundView`. Ops and values are the document's own, and
/// must not be changed. Offsets are the text's: the engine makes them relative.
class UnitContext {
public:
  UnitContext(const Linter &linter, Statement &unit,
              const Canonicalized &canonicalized, const ValueOutcomes &outcomes,
              bool wantsFacts);
  ~UnitContext();

  /// A finding on the op's name. The reference is good until the next one.
  Finding &report(const Rule &rule, mlir::Operation *op, std::string message);
  /// Whether a rule earlier in the list has reported `op`.
  bool isReported(mlir::Operation *op) const { return reported.contains(op); }

  /// No fix may remove this op, or fold it into another.
  void protect(mlir::Operation *op) { protectedOps.insert(op); }
  bool isProtected(mlir::Operation *op) const {
    return protectedOps.contains(op);
  }

  /// Call it before following a symbol, given by its `Name::id`, into other
  /// units:
  /// it makes the whole section sound, and notes that the report rests on them.
  void readOtherUnits(uint64_t symbol);

  /// The fact of a value, to add to; MLIR's own folds are in it already. Null
  /// if facts are not wanted or the value has no name in this unit.
  ValueFact *getFact(mlir::Value value);

  /// State that several rules share, made from this context on first use.
  template <typename T>
  T &getShared() {
    static char key;
    std::shared_ptr<void> &slot = shared[&key];
    if (!slot)
      slot = std::make_shared<T>(*this);
    return *static_cast<T *>(slot.get());
  }

  /// `%x`, or "the value" for one without a name.
  std::string nameOf(mlir::Value value) const;
  /// The op's name in the text; for an op without text, its parent's.
  static Range getRange(mlir::Operation *op);
  /// The name that defines the value, or else its op's.
  static Range getRange(mlir::Value value);
  static Fix::Target getTarget(mlir::Operation *op, uint32_t code = 0);

  /// Ends the context's use. The offsets are still the text's.
  UnitReport takeReport();

  const Linter *const linter;
  Document &document;
  const Settings &settings;
  Statement &unit;
  const Canonicalized &canonicalized;
  const ValueOutcomes &outcomes;
  const bool wantsFacts;

  /// One walk finds these for all rules, in the order of the text.
  std::vector<mlir::Operation *> casts, unusedConstants;

private:
  UnitReport result;
  llvm::DenseSet<mlir::Operation *> reported, protectedOps;
  llvm::DenseMap<mlir::Value, unsigned> factIndices;
  std::optional<SoundView> sectionView;
  std::map<const void *, std::shared_ptr<void>> shared;
};

/// What `Rule::rewrite` sees. The unit is under a `SoundView`, which lasts
/// until the draft has been turned into edits.
class FixContext {
public:
  FixContext(const Linter &linter, Statement &unit);
  /// Only for a quick look at what to offer, never for an edit.
  FixContext(Document &document, Statement &unit)
      : document(document), unit(unit) {}

  /// Null if there is no such op.
  mlir::Operation *getOp(const Fix::Target &target) const;
  /// Call it before looking into or drafting other units.
  void readOtherUnits(uint64_t symbol = 0);

  const Linter *const linter = nullptr;
  Document &document;
  Statement &unit;

private:
  std::optional<SoundView> sectionView;
};

} // namespace tlsp

#endif
