#include "server/model/StatementLoc.h"
#include "mlir/IR/DialectImplementation.h"
#include "server/model/Document.h"

using namespace mlir;
using namespace tlsp;

namespace {
struct StatementLoc
    : Attribute::AttrBase<StatementLoc, LocationAttr, Statement::Anchor,
                          AttributeTrait::IsLocation> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StatementLoc)
  using Base::Base;
  static constexpr StringLiteral name = "tlsp_location.statement";
  Statement *getStatement() const { return getImpl()->statement; }
};

struct LocationDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LocationDialect)
  explicit LocationDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context,
                TypeID::get<LocationDialect>()) {
    addAttributes<StatementLoc>();
  }
  static StringRef getDialectNamespace() { return "tlsp_location"; }
  void printAttribute(Attribute, DialectAsmPrinter &printer) const override {
    printer << "statement";
  }
};
} // namespace

void tlsp::loadStatementLoc(MLIRContext &context) {
  context.loadDialect<LocationDialect>();
}

Location tlsp::locate(Statement &statement, MLIRContext &context) {
  statement.anchor.initializeAbstractAttribute(
      AbstractAttribute::lookup(TypeID::get<StatementLoc>(), &context));
  statement.anchor.statement = &statement;
  return StatementLoc(&statement.anchor);
}

Statement *Document::getStatement(Location location) {
  auto ours = dyn_cast<StatementLoc>(location);
  if (!ours)
    ours = location->findInstanceOf<StatementLoc>();
  return ours ? ours.getStatement() : nullptr;
}

Statement *Document::getStatement(Operation *op) {
  Statement *statement = op ? getStatement(op->getLoc()) : nullptr;
  return statement && statement->op == op ? statement : nullptr;
}
