#ifndef TENSOR_LSP_SERVER_MODEL_VERIFY_VERIFIER_H
#define TENSOR_LSP_SERVER_MODEL_VERIFY_VERIFIER_H

#include "mlir/IR/Diagnostics.h"
#include "server/model/DocumentState.h"

namespace tlsp {

/// Does what `mlir::verify` does, but op by op and past the first error. As
/// there, an op's head is checked before the ops inside it, and its regions
/// after them.
class Verifier {
public:
  explicit Verifier(Document::State &state);

  void run(Pending &pending);

  /// Whether the op of a parsed statement passes where it is now.
  bool passes(Statement &statement);

private:
  void checkTree(Statement &statement);
  void checkHead(Statement &statement);
  void checkRegions(Statement &statement);
  void addDependents(Pending &pending);
  bool endsSoundly(Statement &statement, bool beforeChildren);

  mlir::LogicalResult verifyHead(Statement &statement);
  mlir::LogicalResult verifySymbolUses(Statement &statement);
  mlir::LogicalResult verifyBlocks(Body &body);
  mlir::LogicalResult verifyRegions(Statement &statement);
  using Check = mlir::LogicalResult (Verifier::*)(Statement &);
  /// Runs a check under watch. A failure leaves `failure` set.
  bool attempt(Statement &statement, Check check);
  /// After a check has failed: finds the statement invalid, or doubtful.
  void reject(Statement &statement, Check check);
  void doubt(Statement &statement, Doubt doubt);

  Document::State &state;
  /// Set inside an op of a form that has passed before.
  bool isKnownValid = false;
  std::optional<Problem> failure;
  /// A hash of its form, without the types, attributes and numbers in it.
  uint64_t complaint = 0;
  mlir::ScopedDiagnosticHandler handler;
};

/// Whether an op is content with any terminator, as a function is.
bool takesAnyTerminator(mlir::Operation *op);

} // namespace tlsp

#endif
