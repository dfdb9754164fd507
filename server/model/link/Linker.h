#ifndef TENSOR_LSP_SERVER_MODEL_LINK_LINKER_H
#define TENSOR_LSP_SERVER_MODEL_LINK_LINKER_H

#include "mlir/IR/Dominance.h"
#include "server/model/DocumentState.h"
#include "server/model/link/Scopes.h"

namespace tlsp {

class SyntaxGuesses;

/// Whether a definition may be used where it was looked up from.
bool dominates(const Resolution &resolution, mlir::DominanceInfo &dominance);

/// Points the body's branches at their blocks. Dominance needs them all, so
/// this is done as a body is built.
void bindBranches(Body &body);

/// Joins statements by their names, and reports what MLIR's parser and its
/// dominance check would about those.
class Linker {
public:
  Linker(Document::State &state, Pending &pending)
      : state(state), pending(pending) {}

  void run();

private:
  void link(Statement &statement);
  void checkDeclarations(Statement &statement);
  void checkUnique(Statement &statement, Name &name, Body &body);
  void checkLocations(Statement &statement);
  void bindParsed(Statement &statement);
  mlir::Value bindInput(Statement &statement, Name &name);
  void bindStandIn(Statement &statement);
  void checkForeignName(Statement &statement, Name &name,
                        llvm::function_ref<SyntaxGuesses &()> getGuesses);
  void checkFunctionHeader(Statement &statement, SyntaxGuesses &guesses);
  void checkReturn(Statement &statement, SyntaxGuesses &guesses);
  Range findSpelledType(mlir::Value value) const;
  void checkSpelledUse(Statement &user, Name &name, mlir::Type demanded,
                       mlir::Value value);
  void checkSpelledOperands(Statement &statement, SyntaxGuesses &guesses);
  mlir::Type readType(Statement &statement, Range range);
  void checkReach(Statement &statement, Name &name,
                  const Resolution &resolution);
  void reportUndefined(Statement &statement, Name &name);
  void doubt(Statement &statement, Doubt doubt = Doubt::Neighbour);
  void checkSuccessor(Statement &statement, Name &name);
  void noteUse(mlir::Value value);
  void reportMismatch(Statement &user, Name &name, mlir::Type demanded,
                      mlir::Value value, mlir::Type given = {});
  void report(Statement &statement, Name &name, const llvm::Twine &message,
              NameRef other = {}, llvm::StringRef note = {},
              Problem::Kind kind = Problem::Kind::Syntax);
  llvm::StringRef getSpelling(Statement &statement, Name &name) const {
    return NameRef{&statement, &name}.getRange().in(state.text);
  }

  Document::State &state;
  Pending &pending;
  mlir::DominanceInfo dominance;
};

} // namespace tlsp

#endif
