#include "server/ide/passes/OpenDump.h"
#include "server/edit/diff/Diff.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/lint/Linter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace tlsp;
using llvm::formatv;
using llvm::StringRef;
using Kind = OpStep::Kind;

static constexpr size_t maxNameSize = 80, maxTypeSize = 200;

bool tlsp::isDump(const Document &document) {
  return llvm::any_of(document.getSections(), [&](const auto &section) {
    return !document.getDumpTitle(*section).empty();
  });
}

std::unique_ptr<OpenDump> OpenDump::open(const Linter &linter, StringRef path) {
  const Document &document = linter.document;
  if (!isDump(document))
    return nullptr;
  DumpTree tree;
  std::string failure =
      llvm::toString(DumpTree::read(path, document.getText(),
                                    linter.settings.limits.fileMegabytes)
                         .moveInto(tree));
  if (llvm::none_of(tree.files, [&](auto &file) { return file.path == path; }))
    tree = {};
  auto dump = std::make_unique<OpenDump>(document, path, std::move(tree));
  dump->failure = std::move(failure);
  return dump;
}

OpenDump::OpenDump(const Document &document, StringRef path, DumpTree files)
    : Dump(document.getText(), std::move(files)), document(document),
      own{0, Offset(text.size())} {
  for (const DumpTree::File &file : tree.files)
    if (file.path == path)
      own = file.range;
}

std::string OpenDump::summarizeAt(Offset offset) {
  constexpr size_t maxSize = 200;
  unsigned index = findOwnSection(offset);
  return shorten(index == noOp || !failure.empty() ? failure : summarize(index),
                 maxSize);
}

llvm::Expected<PassPreview> OpenDump::previewSection(Offset offset) {
  unsigned index = findOwnSection(offset);
  if (index == noOp)
    return llvm::createStringError("this is outside the dump's sections");
  if (sections[index].before.empty())
    return llvm::createStringError("this is the first section for its op");
  unsigned cause = findCause(index);
  DiffSides sides = getSides(index);
  PassPreview preview{
      formatv("{0} (section {1})",
              cause == noOp ? "the passes left out"
                            : shorten(sections[cause].header.pass, maxNameSize),
              index + 1)};
  preview.diff = formatHunks(diffTexts(sides.before, sides.after));
  preview.before = std::move(sides.before);
  preview.text = std::move(sides.after);
  return preview;
}

std::optional<Offset> OpenDump::findOp(Offset offset) const {
  Statement *op = findOpOnLine(document, offset);
  unsigned section = op ? findOwnSection(op->getBegin()) : noOp;
  if (section == noOp ||
      !sections[section].op.contains(own.begin + op->getBegin()))
    return std::nullopt;
  return own.begin + op->getBegin();
}

/// The text of an op need not show them, but the document may have parsed it.
std::optional<std::string> OpenDump::findResultTypes(Offset op) const {
  if (!own.contains(op))
    return std::nullopt;
  Statement &statement = document.getStatementAt(op - own.begin);
  if (statement.state != Statement::State::Parsed || !statement.op ||
      getSymbol(statement))
    return std::nullopt;
  return llvm::join(
      llvm::map_range(statement.op->getResultTypes(),
                      [](auto type) { return spellBriefly(type); }),
      ", ");
}

OpenDump::History OpenDump::trace(Offset op, bool isForward, size_t maxSteps) {
  History history{.end = op};
  while (history.steps.size() < maxSteps) {
    std::optional<OpStep> step =
        isForward ? stepForward(history.end) : stepBack(history.end);
    if (!step)
      break;
    step->isCertain = history.isCertain &= step->isCertain;
    if (step->kind != Kind::Same)
      history.steps.push_back(*step);
    if (step->kind == Kind::Added || step->kind == Kind::Removed)
      break;
    history.end = isForward ? step->after : step->before;
  }
  if (!isForward)
    std::ranges::reverse(history.steps);
  return history;
}

std::string OpenDump::describePlace(Offset offset, Markup markup) {
  Place place = locate(offset);
  return formatv("section {0}, {1}line {2}", findSection(offset) + 1,
                 own.contains(offset)
                     ? ""
                     : markup.code(llvm::sys::path::filename(place.path)) + " ",
                 place.position.line + 1);
}

static std::string finish(const std::string &sentence, bool isCertain) {
  return sentence + (isCertain ? "." : "; the match is uncertain.");
}

/// Where a step leaves its op, or what has taken its place.
static Offset getOutcome(const Dump &dump, const OpStep &step) {
  return step.after != OpStep::nowhere
             ? step.after
             : dump.sections[step.section].headerLine.begin;
}

std::string OpenDump::describeStep(const OpStep &step, Markup markup) {
  auto nameOp = [&](Offset op) {
    return markup.code(shorten(
        readOpHead(text.slice(op, findLineEnd(text, op))).name, maxNameSize));
  };
  auto quote = [&](StringRef type) {
    return type.trim().empty() ? "none"
                               : markup.code(squeeze(type, maxTypeSize));
  };
  std::string verb = step.kind == Kind::Body       ? "Body changed"
                     : step.kind == Kind::Operands ? "Operands changed"
                                                   : "Changed",
              detail;
  if (step.kind == Kind::Added) {
    verb = "Brought in";
    if (step.before != OpStep::nowhere)
      detail = ", in place of " + nameOp(step.before);
  } else if (step.kind == Kind::Removed) {
    verb = "Removed";
    if (step.after != OpStep::nowhere)
      detail = ", for " + nameOp(step.after);
  } else if (step.kind >= Kind::Text) {
    auto before = findResultTypes(step.before),
         after = findResultTypes(step.after);
    bool isParsed = before && after;
    if (isParsed ? before != after : step.kind == Kind::Type) {
      verb = "Type changed";
      detail = " from " + quote(isParsed ? *before : step.typeBefore.in(text)) +
               " to " + quote(isParsed ? *after : step.typeAfter.in(text));
    }
  }
  unsigned cause = findCause(step.section);
  std::string pass = "a pass that the dump leaves out";
  if (cause != noOp)
    pass = markup.code(shorten(sections[cause].header.pass, maxNameSize));
  if (mayHoldInlining(step.section))
    pass += " or by " + markup.code("inline") + ", which runs it";
  return finish(formatv("{0} by {1} ({2}){3}", verb, pass,
                        describePlace(getOutcome(*this, step), markup), detail),
                step.isCertain);
}

std::vector<std::string> OpenDump::describeHistory(Offset offset,
                                                   Markup markup) {
  std::optional<Offset> op = findOp(offset);
  if (!op)
    return {};
  if (!failure.empty())
    return {"The other sections are missing: " + markup.sentence(failure)};
  History past = trace(*op, /*isForward=*/false),
          future = trace(*op, /*isForward=*/true);
  std::vector<std::string> sentences;
  if (past.steps.empty() || past.steps.front().kind != Kind::Added)
    sentences.push_back(
        finish("There from the start (" + describePlace(past.end, markup) + ")",
               past.isCertain));
  for (const OpStep &step : llvm::concat<OpStep>(past.steps, future.steps))
    if (step.kind != Kind::Body)
      sentences.push_back(describeStep(step, markup));
  if (future.steps.empty() || future.steps.back().kind != Kind::Removed)
    sentences.push_back(finish("Still there at the end (" +
                                   describePlace(future.end, markup) + ")",
                               future.isCertain));
  return sentences;
}

void OpenDump::addHistory(std::optional<Hover> &hover, Offset offset,
                          Markup markup) {
  Statement *op = &document.getStatementAt(offset);
  Range range = op->getOpNameRange();
  if (NameRef name = document.getNameAt(offset)) {
    NameRef definition = document.findDefinition(name);
    if (!definition || (definition.name->role != Name::Role::Result &&
                        definition != getSymbol(*op)))
      return;
    op = definition.statement;
    range = name.getRange();
  }
  if (op->kind != Statement::Kind::Op || !range.touches({offset, offset}))
    return;
  std::string list;
  for (const std::string &sentence : describeHistory(op->getBegin(), markup))
    list += "\n- " + sentence;
  if (list.empty())
    return;
  if (!hover)
    hover = {range};
  hover->text += (hover->text.empty() ? "" : "\n\n") +
                 markup.bold("In the dump's passes") + "\n" + list;
}

llvm::Expected<OpenDump::Jump> OpenDump::follow(Offset offset, bool isForward) {
  std::optional<Offset> op = findOp(offset);
  if (!op)
    return llvm::createStringError("there is no op of a dump at the cursor");
  std::optional<OpStep> here = isForward ? std::nullopt : stepBack(*op);
  if (here && here->kind == Kind::Added) {
    if (here->before == OpStep::nowhere)
      return llvm::createStringError("the op is new in this section");
    return Jump{locate(here->before), describeStep(*here, Markup())};
  }
  History history = trace(here ? here->before : *op, isForward, /*maxSteps=*/1);
  history.isCertain &= !here || here->isCertain;
  if (!history.steps.empty()) {
    OpStep &step = history.steps.front();
    step.isCertain = history.isCertain;
    return Jump{locate(getOutcome(*this, step)), describeStep(step, Markup())};
  }
  if (!here)
    return llvm::createStringError(isForward ? "no later section changes the op"
                                             : "no earlier section has the op");
  return Jump{locate(history.end),
              finish("There from the start", history.isCertain)};
}
