#ifndef TENSOR_LSP_SERVER_EDIT_PLAN_PLAN_H
#define TENSOR_LSP_SERVER_EDIT_PLAN_PLAN_H

#include "server/edit/plan/Layout.h"
#include "server/edit/plan/OpText.h"

namespace tlsp {

struct BodyPlan;

/// A statement to write, to move, or to change somewhere inside.
struct StatementPlan {
  Item item;
  OpText opText;
  /// One for each hole of `opText`.
  std::vector<BodyPlan> bodies;
};

struct BodyPlan {
  /// In order, and without the statements that stay as they are.
  std::vector<StatementPlan> statements;
  /// What is deleted from the author's body or moves out of it, in order.
  std::vector<Statement *> removed;

  bool empty() const { return statements.empty() && removed.empty(); }
};

/// All that the text of a draft's root needs, short of white space and
/// comments.
llvm::Expected<StatementPlan> planDraft(const OpTextContext &context,
                                        Layout &layout);

/// Lays a plan out in the author's lines, and loses no comment on the way. The
/// edits are in no order.
std::vector<TextEdit> writePlan(llvm::StringRef text,
                                const StatementPlan &plan);

} // namespace tlsp

#endif
