// A model repeats a few statements, and a change of its types rewrites them all
// alike. The first of each is printed and read back; the others take its edits.

#ifndef TENSOR_LSP_SERVER_EDIT_PLAN_PRECEDENTS_H
#define TENSOR_LSP_SERVER_EDIT_PLAN_PRECEDENTS_H

#include "server/edit/plan/OpText.h"

namespace tlsp {

/// For the ops of one draft that have a source, and another head than it.
class Precedents {
public:
  /// Nothing unless an op like this one had a source like its own.
  std::optional<OpText> follow(const OpTextContext &context,
                               const Item &item) const;
  /// Keeps `opText` if it only renames, and changes what lies between names.
  void add(const OpTextContext &context, const Item &item,
           const OpText &opText);

private:
  struct Precedent {
    mlir::Operation *op;
    const Statement *source;
    /// Each from the start of the stretch that has this number.
    std::vector<std::pair<unsigned, TextEdit>> edits;
  };

  llvm::DenseMap<llvm::hash_code, Precedent> precedents;
};

} // namespace tlsp

#endif
