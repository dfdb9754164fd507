#ifndef TENSOR_LSP_TEST_UNIT_MODEL_DESCRIBE_H
#define TENSOR_LSP_TEST_UNIT_MODEL_DESCRIBE_H

#include "dialect/ir/Foreign.h"
#include "server/model/Document.h"
#include "llvm/Support/raw_ostream.h"

namespace tlsp {

/// All that a document says about its text, to compare two by.
inline std::string describe(Document &document) {
  std::string description;
  llvm::raw_string_ostream out(description);
  for (const Problem &problem : document.getProblems()) {
    out << problem.range.begin << ".." << problem.range.end << problem.message;
    for (const Note &note : problem.notes)
      out << " " << note.range.begin << note.message;
    out << "\n";
  }
  for (const auto &group : document.getUnchecked())
    out << int(group.doubt) << group.dialect << group.first.begin << " "
        << group.count << "\n";
  for (Statement *unit : document.getUnits())
    out << "unit " << unit->getBegin() << "\n";
  for (const auto &section : document.getSections())
    section->walk([&](Statement &statement) {
      Range range = statement.getRange();
      out << range.begin << ".." << range.end << " kind " << int(statement.kind)
          << " state " << int(statement.state) << " unverified "
          << statement.unverified << " doubt " << int(statement.doubt);
      for (Name &name : statement.names) {
        NameRef ref{&statement, &name},
            definition = document.findDefinition(ref);
        out << " " << ref.getRange().in(document.getText()) << "/"
            << int(name.role);
        if (definition)
          out << ">" << definition.getRange().begin;
        if (definition == ref)
          out << "*" << document.findUses(ref).size();
        if (mlir::Value value = document.getValue(ref))
          out << ":" << spell(value.getType());
      }
      out << "\n";
    });
  return description;
}

} // namespace tlsp

#endif
