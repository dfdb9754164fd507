#ifndef TENSOR_LSP_SERVER_MODEL_ASSEMBLER_H
#define TENSOR_LSP_SERVER_MODEL_ASSEMBLER_H

#include "server/model/DocumentState.h"
#include "server/syntax/Sections.h"

namespace tlsp {

/// Puts statements into the document with their IR, and takes them out again.
class Assembler {
public:
  Assembler(Document::State &state, Pending &pending)
      : state(state), pending(pending) {}

  std::unique_ptr<Statement> buildSection(const SectionExtent &extent);
  void destroySection(Statement &section);

  /// Replaces the statements `first..last` of a body, whose offsets are already
  /// those of the new text. Neither side may have labels or branches.
  void replace(Body &body, size_t first, size_t last, Statements fresh);

private:
  struct InsertionPoint {
    mlir::Block *block;
    mlir::Block::iterator before;
  };
  void buildAll(Body &body, Statements &statements, Offset origin,
                InsertionPoint point);
  void buildOp(Statement &statement, Variation *variation, Offset begin,
               InsertionPoint point);
  void buildLabel(Statement &statement, bool isFirst, InsertionPoint &point);
  bool cutInTwo(Body &body, Statements &statements, size_t index, Offset origin,
                Offset cut);
  void noteSymbols(Statement &statement);
  void noteNeighbours(Statement &removed);
  void noteAlias(Statement &alias);
  void forgetAlias(Statement &alias);
  void forget(Statement &statement);

  Document::State &state;
  Pending &pending;
};

} // namespace tlsp

#endif
