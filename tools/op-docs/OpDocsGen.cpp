// Usage: op-docs-gen OUTPUT INCLUDE_DIR FILE.td...
// Writes the ops' documentation as one string literal for
// server/ide/hover/OpDocs.cpp.

#include "server/ide/hover/OpDocs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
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

/// Whole sentences on one line. Links lose their targets, most of which are
/// relative to MLIR's site.
static std::string tidyParagraph(StringRef paragraph) {
  constexpr size_t maxSize = 400;
  SmallVector<StringRef> words;
  SplitString(paragraph, words);
  std::string text = join(words, " ");
  static const Regex link(R"(\[([^][]*)\]\([^() ]*[/#.][^() ]*\))");
  while (link.match(text))
    text = link.sub("\\1", text);
  // A last sentence with a colon leads to what is left out.
  if (text.size() > maxSize || text.ends_with(':'))
    if (size_t end = text.rfind(". ", maxSize); end != std::string::npos)
      text.resize(end + 1);
  if (text.ends_with(':'))
    text.back() = '.';
  return text;
}

/// The first paragraph of prose, which headings and a grammar may precede.
static std::string findLead(StringRef description) {
  constexpr size_t minWords = 3;
  bool isCode = true;
  for (StringRef part : split(description, "```")) {
    if ((isCode = !isCode))
      continue;
    for (StringRef paragraph : split(part, "\n\n"))
      if (!paragraph.ltrim().starts_with("#") &&
          paragraph.trim().count(' ') >= minWords)
        return tidyParagraph(paragraph);
  }
  return "";
}

/// Whole paragraphs of the first example, while they are few lines.
static std::string findExample(StringRef description) {
  constexpr size_t maxLines = 12;
  StringRef code =
      description.split("```mlir\n").second.split("```").first.rtrim();
  while (code.count('\n') >= maxLines && code.contains("\n\n"))
    code = code.rsplit("\n\n").first;
  return code.count('\n') < maxLines ? code.str() : "";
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
    std::string description = unindent(getString(*op, "description"));
    docs[name] = join_items(
        OpDoc::fieldEnd, name, tidyParagraph(getString(*op, "summary")),
        describeOperands(*op), findLead(description), findExample(description));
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
