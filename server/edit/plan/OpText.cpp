// A changed op is printed, merged into the author's text, and parsed again. If
// that is not the op, a plainer way of writing it is tried.

#include "server/edit/plan/OpText.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/StandIn.h"
#include "server/edit/Aliases.h"
#include "server/edit/OpPrinter.h"
#include "server/edit/Originals.h"
#include "server/edit/TextEdits.h"
#include "server/edit/plan/DraftNames.h"
#include "server/edit/plan/Precedents.h"
#include "server/edit/plan/TokenMerge.h"
#include "server/model/Document.h"
#include "server/model/parse/Prototype.h"

using namespace mlir;
using namespace tlsp;

namespace {
/// `Whole` is for an op whose parser looks into its regions.
enum class Form { Custom, Whole, Generic, GenericWithoutAliases };

/// An op printed on one line, with a `bodyMark` for each region.
struct Printed {
  std::string text;
  unsigned holes = 0;
};

class OpTextWriter {
public:
  OpTextWriter(const OpTextContext &context, const Item &item)
      : context(context), item(item), op(item.op), source(item.source),
        place(source ? *source : findPlace()),
        isSameKind(source && source->op->getName() == op->getName()) {
    if (source)
      readSource();
  }

  std::optional<OpText> run();

private:
  Statement &findPlace() const {
    Operation *origin = context.draft.getOrigin(op);
    return *getNearestStatement(origin ? origin
                                       : context.draft.getOriginalRoot());
  }

  void readSource();
  Offset toDocument(Offset offset) const;
  Printed print(Operation *printed, Form form) const;
  std::string printSource(Form form) const;
  std::optional<OpText> tryForm(Form form);
  std::optional<OpText> tryEdits(std::vector<TextEdit> edits, unsigned holes);
  bool saysOp(const Statement &parsed, StringRef text) const;
  void addHole(OpText &opText, ArrayRef<TextEdit> edits, Offset offset,
               OpText::Hole hole) const;

  const OpTextContext &context;
  const Item &item;
  Operation *op;
  Statement *source;
  /// The statement that it replaces or was made for.
  Statement &place;
  bool isSameKind;
  /// The source from its op's name up to its `loc`, with marks for its bodies.
  std::string written;
  Offset writtenBegin = 0;
  SmallVector<Offset, 2> writtenHoles;
};
} // namespace

void OpTextWriter::readSource() {
  StringRef text = source->getRange().in(context.document.getText());
  for (const Name &name : source->names)
    if (name.kind == Name::Kind::Location && name.range.end == text.size())
      text = text.take_front(name.range.begin).rtrim();
  Offset done = source->opName.begin;
  writtenBegin = source->getBegin() + done;
  for (const auto &body : source->bodies) {
    written += text.slice(done, body->range.begin);
    writtenHoles.push_back(written.size());
    written += bodyMark[1];
    done = body->range.end;
  }
  written += text.substr(done);
}

Offset OpTextWriter::toDocument(Offset offset) const {
  Offset result = writtenBegin + offset;
  for (auto [index, hole] : llvm::enumerate(writtenHoles))
    if (hole < offset)
      result += source->bodies[index]->range.size() - 1;
  return result;
}

static Printed flatten(StringRef text) {
  Printed printed;
  Lexer lexer(text);
  Offset done = 0;
  for (Token token; (token = lexer.next()).kind != TokenKind::End;) {
    if (token.begin < done)
      continue;
    if (token.begin > done)
      printed.text += ' ';
    bool isHole = text.substr(token.begin).starts_with(skippedRegion);
    printed.text += isHole ? StringRef(bodyMark) : token.text;
    printed.holes += isHole;
    done = isHole ? token.begin + skippedRegion.size() : token.end();
  }
  return printed;
}

Printed OpTextWriter::print(Operation *printed, Form form) const {
  bool isGeneric = form >= Form::Generic;
  auto getOpName = [&](Operation *named) -> std::string {
    if (named != printed || isGeneric || !op->isRegistered())
      return "";
    if (!isSameKind || written.starts_with('"'))
      return op->getName().getStringRef().str();
    if (printed == op)
      return getOpSpelling(context, item).str();
    return source->getOpNameRange().in(context.document.getText()).str();
  };
  PrintOptions options{.withResults = false, .getOpName = getOpName};
  options.flags.skipRegions(form != Form::Whole).printGenericOpForm(isGeneric);
  Anonymous anonymous;
  std::string text = printOp(
      printed, printed == op ? (Naming &)context.names : anonymous, options);
  if (form != Form::GenericWithoutAliases)
    text = context.aliases.shorten(std::move(text), printed,
                                   form == Form::Whole, place);
  return flatten(text);
}

std::string OpTextWriter::printSource(Form form) const {
  // A printer may look into the bodies, which a prototype does not cover.
  if (form != Form::Custom || !source->bodies.empty())
    return print(source->op, form).text;
  std::string &known =
      context.printings[{source->prototype.get(), source->variant}];
  if (known.empty())
    known = print(source->op, form).text;
  return known;
}

std::optional<OpText> OpTextWriter::run() {
  if (!place.getOpNameRange()
           .in(context.document.getText())
           .starts_with("\"")) {
    if (auto opText = tryForm(Form::Custom))
      return opText;
    if (auto opText = op->getNumRegions() ? tryForm(Form::Whole) : std::nullopt)
      return opText;
  }
  if (auto opText = tryForm(Form::Generic))
    return opText;
  return tryForm(Form::GenericWithoutAliases);
}

std::optional<OpText> OpTextWriter::tryForm(Form form) {
  auto [after, holes] = print(op, form);
  if (isSameKind) {
    std::string before = printSource(form);
    if (auto opText = tryEdits(mergeTokens(written, before, after), holes))
      return opText;
  }
  if (isSameKind || (holes > 0 && !writtenHoles.empty()))
    if (auto opText = tryEdits(mergeTokens(written, written, after), holes))
      return opText;
  return tryEdits({{{0, Offset(written.size())}, after}}, holes);
}

/// Whether a prototype's op is ours, with our names for all that it uses.
bool OpTextWriter::saysOp(const Statement &parsed, StringRef text) const {
  const Prototype &prototype = *parsed.prototype;
  auto getText = [&](unsigned name) {
    return parsed.names[name].range.in(text);
  };
  auto isNamed = [&](Value value, unsigned name) {
    Spelling spelling = context.names.getSpelling(value);
    return getText(name).split('#').first == spelling.name &&
           parsed.names[name].number == spelling.number;
  };
  auto isInput = [&](Value value, Value input) {
    return input.getParentBlock() == &prototype.storage &&
           isNamed(value,
                   prototype.inputs[cast<BlockArgument>(input).getArgNumber()]);
  };
  auto isSuccessor = [&](Block *block, unsigned name) {
    return context.names.getLabel(block) == getText(name);
  };
  if (!haveSameHead(op, prototype.op) ||
      !matchAll(op->getOperands(), prototype.op->getOperands(), isInput) ||
      !matchAll(op->getSuccessors(), prototype.successors, isSuccessor))
    return false;

  for (auto [region, read] :
       llvm::zip(op->getRegions(), prototype.op->getRegions())) {
    bool isHole = llvm::any_of(prototype.holes, [&](Prototype::Hole hole) {
      return hole.region == read.getRegionNumber();
    });
    if (isHole && read.getNumArguments() == 0)
      continue;
    if (region.empty() != read.empty() ||
        !llvm::equal(region.getArgumentTypes(), read.getArgumentTypes()))
      return false;
    // A region that uses nothing from outside follows from the op's own text.
    if (!isHole && prototype.captures &&
        !OperationEquivalence::isRegionEquivalentTo(
            &region, &read,
            [&](Value value, Value other) {
              return success(region.isAncestor(value.getParentRegion()) ||
                             isInput(value, other));
            },
            nullptr, OperationEquivalence::IgnoreLocations))
      return false;
  }
  return llvm::all_of(prototype.arguments, [&](Prototype::Argument argument) {
    return isNamed(op->getRegion(argument.region).getArgument(argument.number),
                   argument.name);
  });
}

/// Finds out whose braces are those around `offset` of the edited text.
void OpTextWriter::addHole(OpText &opText, ArrayRef<TextEdit> edits,
                           Offset offset, OpText::Hole hole) const {
  for (auto [index, edit] : llvm::enumerate(edits)) {
    if (offset <= edit.range.begin)
      break;
    if (offset < edit.range.begin + edit.text.size()) {
      hole.edit = index;
      hole.offset = offset - edit.range.begin;
      return opText.holes.push_back(hole);
    }
    offset += edit.range.size() - edit.text.size();
  }
  size_t index = llvm::find(writtenHoles, offset) - writtenHoles.begin();
  if (index < writtenHoles.size() &&
      source->bodies[index].get() ==
          findBody(*source, hole.region->getRegionNumber())) {
    hole.body = source->bodies[index].get();
  } else {
    hole.edit = opText.edits.size();
    opText.edits.push_back(
        {{toDocument(offset), toDocument(offset + 1)}, {bodyMark[1]}});
  }
  opText.holes.push_back(hole);
}

std::optional<OpText> OpTextWriter::tryEdits(std::vector<TextEdit> edits,
                                             unsigned holes) {
  std::string text = applyEdits(written, edits);
  Body &around = place.parent ? *place.parent : *place.bodies.front();
  std::unique_ptr<Statement> parsed =
      context.document.parseDetached(text, around).statement;
  if (!parsed || !parsed->prototype || !parsed->prototype->op ||
      parsed->range.size() != text.size() || parsed->bodies.size() < holes ||
      llvm::any_of(parsed->bodies,
                   [](const auto &body) { return body->range.size() != 1; }) ||
      !saysOp(*parsed, text))
    return std::nullopt;

  OpText opText{.prototype = parsed->prototype};
  for (const TextEdit &edit : edits)
    opText.edits.push_back(
        {{toDocument(edit.range.begin), toDocument(edit.range.end)},
         edit.text});
  for (auto [body, hole] : llvm::zip(parsed->bodies, opText.prototype->holes))
    addHole(
        opText, edits, body->range.begin,
        {.region = &op->getRegion(hole.region),
         .namesArguments =
             opText.prototype->op->getRegion(hole.region).getNumArguments() > 0,
         .implicitTerminator = hole.implicitTerminator});
  OpText results;
  writeResults(context, item, results);
  for (OpText::Hole &hole : opText.holes)
    hole.edit += results.edits.size();
  opText.edits.insert(opText.edits.begin(), results.edits.begin(),
                      results.edits.end());
  return opText;
}

/// Whether each edit is of a value that the statement uses.
static bool renamesOnlyOperands(const OpText &opText, const Statement &source) {
  return llvm::all_of(opText.edits, [&](const TextEdit &edit) {
    tlsp::Range range = edit.range.shifted(-int64_t(source.getBegin()));
    return llvm::any_of(source.names, [&](const Name &name) {
      return name.range == range && name.role == Name::Role::Use;
    });
  });
}

llvm::Expected<OpText> tlsp::writeOpText(const OpTextContext &context,
                                         const Item &item) {
  if (item.kind == Item::Kind::Label)
    return writeLabel(context, item);
  std::optional<OpText> opText =
      item.source && haveSameHead(item.op, item.source->op)
          ? renameOpText(context, item)
          : std::nullopt;
  if (isStandIn(item.op)) {
    if (opText && renamesOnlyOperands(*opText, *item.source))
      return std::move(*opText);
    return llvm::createStringError(
        "the change would alter an op that could not be checked");
  }
  if (!opText)
    opText = context.precedents.follow(context, item);
  if (!opText && (opText = OpTextWriter(context, item).run()))
    context.precedents.add(context, item, *opText);
  if (opText)
    return std::move(*opText);
  return llvm::createStringError("the new " +
                                 item.op->getName().getStringRef() +
                                 " does not read back as it was printed");
}
