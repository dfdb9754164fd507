#include "server/ide/hover/OpDocs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <vector>

using namespace tlsp;
using llvm::StringRef;

/// One string, so that it needs no relocation and is not read until asked for.
static const char table[] =
#include "OpDocs.inc"
    ;

static std::vector<OpDoc> readTable() {
  std::vector<OpDoc> docs;
  for (StringRef record : llvm::split(table, OpDoc::recordEnd)) {
    OpDoc doc;
    for (StringRef *field : {&doc.name, &doc.summary, &doc.operands,
                             &doc.description, &doc.example})
      std::tie(*field, record) = record.split(OpDoc::fieldEnd);
    if (!doc.name.empty())
      docs.push_back(doc);
  }
  return docs;
}

const OpDoc *tlsp::findOpDoc(StringRef name) {
  static const std::vector<OpDoc> docs = readTable();
  auto found = llvm::partition_point(
      docs, [&](const OpDoc &doc) { return doc.name < name; });
  return found != docs.end() && found->name == name ? &*found : nullptr;
}

std::string OpDoc::render(Markup markup) const {
  std::string text =
      markup.convert(StringRef((summary + "\n\n" + description).str()).trim());
  return example.empty() ? text : text + "\n\n" + markup.block(example);
}
