// What value and block names mean where.

#ifndef TENSOR_LSP_SERVER_MODEL_LINK_SCOPES_H
#define TENSOR_LSP_SERVER_MODEL_LINK_SCOPES_H

#include "server/model/Statement.h"

namespace tlsp {

/// Calls back for each name that the statement adds to the body that it is in.
template <typename Callback>
void forEachDeclaration(Statement &statement, Callback callback) {
  bool isLabel = statement.kind == Statement::Kind::Label;
  for (Name &name : statement.names) {
    if (isLabel ? name.role != Name::Role::Use
                : name.role == Name::Role::Result)
      callback(name);
    else if (!isLabel)
      break;
  }
}

/// Keep the index of the statement's body in step.
void declare(Statement &statement);
void undeclare(Statement &statement);

/// The first definition in this very body.
Binding findIn(Body &body, uint64_t id);
/// The same, among the names in its owner's own text.
Binding findArgument(Body &body, uint64_t id);

struct Resolution {
  Binding binding;
  /// The statement, in the body of the definition, that holds the use.
  Statement *anchor = nullptr;
  /// The innermost op between the two that is isolated from above.
  Statement *barrier = nullptr;

  /// Whether the use is in a body of the anchor, not in its own text.
  bool isNested = false;

  explicit operator bool() const { return bool(binding.definition); }
  /// The value of a use that says `#number`; null if the group is too small.
  mlir::Value getValue(uint32_t number) const;
  /// Whether it is an argument of the body, or is written before the use.
  bool comesFirst() const;
};

/// The nearest definition, seen from `user`.
Resolution resolve(Statement &user, uint64_t id);

/// In a stand-in, what we take for an argument may be an operand too.
bool mayBeOperand(const Statement &statement, const Name &name);

/// The statement that defines a value; null for a placeholder.
Statement *getDefiner(mlir::Value value);

bool isIsolated(const Statement &statement);
bool isModuleOrFunc(mlir::Operation *op);

} // namespace tlsp

#endif
