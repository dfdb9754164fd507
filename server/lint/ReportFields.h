// The fields of the linter's results, for an `Archive`.

#ifndef TENSOR_LSP_SERVER_LINT_REPORTFIELDS_H
#define TENSOR_LSP_SERVER_LINT_REPORTFIELDS_H

#include "server/analysis/UnitReport.h"
#include "server/lint/Rule.h"
#include "server/process/Archive.h"

namespace tlsp {

void listFields(auto &archive, const Rule *&rule) {
  size_t index = llvm::find(getRules(), rule) - getRules().begin();
  archive(index);
  if (archive.reads)
    rule = index < getRules().size() ? getRules()[index] : nullptr;
}
void listFields(auto &archive, Range &x) { archive(x.begin, x.end); }
void listFields(auto &archive, Note &x) { archive(x.range, x.message); }
void listFields(auto &archive, TextEdit &x) { archive(x.range, x.text); }
void listFields(auto &archive, Fix::Target &x) {
  archive(x.op, x.code, x.name);
}
void listFields(auto &archive, Fix &x) {
  archive(x.kind, x.title, x.safe, x.automatic, x.size, x.targets, x.range,
          x.text);
}
void listFields(auto &archive, Finding &x) {
  archive(x.rule, x.severity, x.range, x.message, x.notes, x.fixes, x.givesUp);
}
void listFields(auto &archive, CastUse &x) {
  archive(x.user, x.folds, x.refusals);
}
void listFields(auto &archive, ValueFact &x) {
  archive(x.definition, x.number, x.foldedType, x.constant, x.replacement,
          x.after, x.erased, x.foldedTypeIsOurs, x.constantIsOurs, x.remarks,
          x.uses, x.foldsIntoProducer);
}
void listFields(auto &archive, UnitReport &x) {
  archive(x.findings, x.facts, x.protectedOps, x.castsFolded, x.opsBefore,
          x.opsAfter, x.symbolsRead, x.pointsOutside, x.complete);
}

} // namespace tlsp

#endif
