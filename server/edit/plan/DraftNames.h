#ifndef TENSOR_LSP_SERVER_EDIT_PLAN_DRAFTNAMES_H
#define TENSOR_LSP_SERVER_EDIT_PLAN_DRAFTNAMES_H

#include "dialect/ir/ValueMaps.h"
#include "server/edit/ValueSpelling.h"
#include "server/edit/plan/Layout.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/StringSaver.h"

namespace tlsp {

/// How often each name is defined in each scope, and in the scopes below it.
/// A scope is a body of the document, or a draft's region that has none.
struct NameCounts {
  struct Count {
    int here = 0, below = 0;
  };
  llvm::DenseMap<std::pair<uint64_t, const void *>, Count> counts;

  /// Counts a definition, up to the bodies of `root`.
  void add(NameRef definition, mlir::Value value, const Statement &root,
           int amount);
};

/// The names under each root of a draft so far, counted when first needed.
using NameIndex = llvm::DenseMap<const Statement *, NameCounts>;

/// Names the values and blocks of a draft. What stays where it was keeps its
/// name, what moves keeps it unless that is taken there, and the rest get
/// readable ones.
class DraftNames : public Naming {
public:
  DraftNames(const Document &document, const Draft &draft, Layout &layout,
             NameIndex &index);

  Spelling getSpelling(mlir::Value value) override;
  std::string getLabel(mlir::Block *block) override;
  /// Whether a use of `original` as it is written means `value` too.
  bool isSpeltAs(mlir::Value value, mlir::Value original);

private:
  /// One name for the `count` values from `first` on.
  struct Claim {
    mlir::Value first;
    llvm::StringRef name;
    unsigned count;
  };

  void visit(mlir::Operation *op, bool isDisplaced);
  void visit(mlir::Region &region, bool isDisplaced);
  void visitResults(const Item &item, bool isDisplaced);
  void assign(const Claim &claim);
  void grant(Claim claim);
  void countNames();
  llvm::StringRef findFreedName(mlir::Value value);
  const void *getScope(mlir::Region *region) const;
  bool isTaken(llvm::StringRef name, mlir::Region *region);
  void nameBlocks(mlir::Region &region);

  const Document &document;
  const Draft &draft;
  Layout &layout;
  NameIndex &index;
  Statement &root;

  /// For the values that are not simply spelt as their predecessors.
  DenseValueMap<Spelling> spellings;
  llvm::DenseMap<mlir::Block *, std::string> labels;
  /// The originals whose names are still defined where they were.
  std::vector<mlir::Value> kept;
  std::vector<Claim> claims;
  llvm::DenseMap<mlir::Region *, const Body *> scopes;
  /// What the draft adds to the counts of `index`, or takes from them.
  std::optional<NameCounts> changes;
  /// For a new value, the first original that it replaced.
  DenseValueMap<mlir::Value> replaced;
  llvm::StringMap<unsigned> suffixes;
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver{allocator};
};

} // namespace tlsp

#endif
