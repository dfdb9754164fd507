// Usage: op-docs-gen OUTPUT INCLUDE_DIR FILE.td...
// Writes the ops' documentation as one string literal for
// server/ide/OpDocs.cpp.

#include "server/ide/OpDocs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/TableGen/Parser.h"
#include "llvm/TableGen/Record.h"
#include <map>

using namespace llvm;
using tlsp::OpDoc;

static StringRef getString(const Record &record, StringRef field) {
  const RecordVal *value = record.getValue(field);
  const auto *text = value ? dyn_cast<StringInit>(value->getValue()) : nullptr;
  return text ? text->getValue() : "";
}

/// Markdown would take the indentation of the .td file for a code block.
static std::string unindent(StringRef text) {
  SmallVector<StringRef> lines;
  text.trim().split(lines, '\n');
  size_t indent = StringRef::npos;
  for (StringRef line : drop_begin(lines))
    indent = std::min(indent, line.find_first_not_of(' '));
  for (StringRef &line : drop_begin(lines))
    line = line.substr(indent);
  return join(lines, "\n");
}

static std::string describeOperands(const Record &op) {
  std::string operands;
  const DagInit *arguments = op.getValueAsDag("arguments");
  for (unsigned i = 0; i < arguments->getNumArgs(); ++i) {
    const auto *argument = dyn_cast<DefInit>(arguments->getArg(i));
    const Record *constraint = argument ? argument->getDef() : nullptr;
    if (constraint && constraint->isSubClassOf("OpVariable"))
      constraint = constraint->getValueAsDef("constraint");
    if (constraint && constraint->isSubClassOf("TypeConstraint"))
      operands += (arguments->getArgNameStr(i) + ": " +
                   getString(*constraint, "summary") + "\n")
                      .str();
  }
  return operands;
}

static void addOps(const RecordKeeper &records,
                   std::map<std::string, std::string> &docs) {
  for (const Record *op : records.getAllDerivedDefinitionsIfDefined("Op")) {
    std::string name = (getString(*op->getValueAsDef("opDialect"), "name") +
                        "." + getString(*op, "opName"))
                           .str();
    docs[name] = join_items(
        OpDoc::fieldEnd, name, unindent(getString(*op, "summary")),
        describeOperands(*op), unindent(getString(*op, "description")));
  }
}

int main(int argc, char **argv) {
  if (argc < 3) {
    errs() << "usage: op-docs-gen OUTPUT INCLUDE_DIR FILE.td...\n";
    return 2;
  }
  std::map<std::string, std::string> docs;
  for (const char *path : ArrayRef(argv + 3, argv + argc)) {
    auto buffer = MemoryBuffer::getFile(path);
    if (!buffer) {
      errs() << path << ": " << buffer.getError().message() << "\n";
      return 1;
    }
    SourceMgr sources;
    sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
    sources.setIncludeDirs({argv[2]});
    // Some files only parse as a part of another, which is read in its turn.
    sources.setDiagHandler([](const SMDiagnostic &, void *) {});
    RecordKeeper records;
    if (!TableGenParseFile(sources, records))
      addOps(records, docs);
  }
  if (docs.empty()) {
    errs() << "found no op in the .td files under " << argv[2] << "\n";
    return 1;
  }

  std::error_code error;
  raw_fd_ostream out(argv[1], error);
  if (error) {
    errs() << argv[1] << ": " << error.message() << "\n";
    return 1;
  }
  for (const auto &[name, doc] : docs) {
    out << '"';
    out.write_escaped(doc + OpDoc::recordEnd);
    out << "\"\n";
  }
}
