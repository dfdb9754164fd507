#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/Foreign.h"
#include "server/edit/Aliases.h"
#include "server/edit/Originals.h"
#include "server/edit/plan/DraftNames.h"
#include "server/edit/plan/OpText.h"
#include "server/edit/plan/TokenMerge.h"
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

OpText tlsp::writeLabel(const OpTextContext &context, const Item &item) {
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
  OpText opText{{{{}, format(block, context.names)}}};
  if (!source)
    return opText;
  Anonymous anonymous;
  opText.edits = mergeTokens(written, format(*source->block, anonymous),
                             opText.edits[0].text);
  for (TextEdit &edit : opText.edits)
    edit.range = edit.range.shifted(source->getBegin());
  return opText;
}
