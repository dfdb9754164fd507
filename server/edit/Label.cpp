#include "dialect/ir/Foreign.h"
#include "dialect/rewrite/Draft.h"
#include "server/edit/Aliases.h"
#include "server/edit/Names.h"
#include "server/edit/Originals.h"
#include "server/edit/Shell.h"
#include "server/edit/TokenMerge.h"
#include "server/model/Document.h"

using namespace mlir;
using namespace tlsp;

static std::string formatLabel(StringRef name, Block &block, Naming &naming) {
  std::string text = name.str();
  for (BlockArgument argument : block.getArguments()) {
    Spelling spelling = naming.getSpelling(argument);
    text += argument.getArgNumber() ? ", " : "(";
    text += (spelling ? spelling.getUse() : "%_") + ": ";
    text += spell(argument.getType());
  }
  return text + (block.getNumArguments() ? "):" : ":");
}

Shell tlsp::writeLabel(const ShellContext &context, const Item &item) {
  Block &block = *item.block;
  Statement *source = item.source;
  std::string name = context.names.getLabel(&block);
  StringRef written =
      source ? source->getRange().in(context.document.getText()) : "";
  if (source && source->names.front().range.in(written) == name &&
      matchAll(block.getArguments(), source->block->getArguments(),
               [&](Value value, Value was) {
                 return value.getType() == was.getType() &&
                        context.names.isSpeltAs(value, was);
               }))
    return {};
  Statement &place =
      source ? *source
             : *Document::getStatement(context.draft.getOriginalRoot());
  auto format = [&](Block &shown, Naming &naming) {
    return context.aliases.shorten(formatLabel(name, shown, naming),
                                   shown.getArgumentTypes(), place);
  };
  Shell shell{{{{}, format(block, context.names)}}};
  if (!source)
    return shell;
  Anonymous anonymous;
  shell.edits = mergeTokens(written, format(*source->block, anonymous),
                            shell.edits[0].text);
  for (TextEdit &edit : shell.edits)
    edit.range = edit.range.shifted(source->getBegin());
  return shell;
}
