#ifndef TENSOR_LSP_SERVER_EDIT_PLAN_LAYOUT_H
#define TENSOR_LSP_SERVER_EDIT_PLAN_LAYOUT_H

#include "server/model/Statement.h"
#include "llvm/ADT/DenseSet.h"
#include <unordered_map>

namespace tlsp {

class Draft;

/// One thing that the text of a region is to hold.
struct Item {
  enum class Kind : uint8_t {
    Op,
    Label,
    /// A run of statements that an excerpt left out.
    Gap,
  };
  Kind kind;
  /// Whether its source is already in the right place.
  bool stays = false;
  /// Where it is if it stays, and otherwise the offset at which it belongs.
  Range place;
  mlir::Operation *op = nullptr;
  mlir::Block *block = nullptr;
  /// The statement whose text it continues.
  Statement *source = nullptr;
};

/// What becomes of the text of one region.
struct Arrangement {
  /// The body that the region continues; null for a new one.
  Body *home = nullptr;
  /// In the order wanted, which for constants need not be the draft's.
  std::vector<Item> items;
  /// The statements of `home` that the draft has a say in, in their order.
  std::vector<Statement *> copied;
  /// False if a rewrite moved text that an excerpt left out.
  bool isPossible = true;
};

/// Decides which statements stay where they are, and where the rest belong.
class Layout {
public:
  explicit Layout(const Draft &draft) : draft(draft) {}

  const Arrangement &get(mlir::Region &region);

private:
  const Draft &draft;
  std::unordered_map<mlir::Region *, Arrangement> arrangements;
  /// The original blocks whose labels have been given out.
  llvm::DenseSet<mlir::Block *> labelled;
};

} // namespace tlsp

#endif
