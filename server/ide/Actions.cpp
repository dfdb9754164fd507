#include "server/ide/Actions.h"
#include "dialect/rewrite/Canonicalizer.h"
#include "server/ide/Facts.h"
#include "server/ide/FileCheck.h"
#include "server/ide/Syntax.h"
#include "server/lint/Linter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;
using llvm::StringRef;
using mlir::Operation;

/// A cast folds by the rewrites of its users.
static llvm::SmallVector<Operation *> getRoots(Operation *op) {
  constexpr size_t maxRoots = 8;
  llvm::SmallVector<Operation *> roots{op};
  if (isCast(op) && !op->getResult(0).hasNUsesOrMore(maxRoots))
    for (Operation *user : op->getUsers())
      if (user->getNumRegions() == 0 && Document::getStatement(user) &&
          !llvm::is_contained(roots, user))
        roots.push_back(user);
  return roots;
}

/// The rewrites that could each be the first to change the statement's op.
static std::vector<Rewrite> findRewrites(Linter &linter, Statement &unit,
                                         Statement &statement) {
  constexpr size_t maxRewrites = 12, maxSize = 16 << 10;
  if (statement.range.size() > maxSize || &statement == &unit)
    return {};
  SoundView view(linter.document, unit);
  Operation *op = statement.op;
  llvm::SmallVector<Operation *> roots = getRoots(op);
  std::vector<Rewrite> tried, found;
  CanonicalizeOptions options{
      .focus = roots, .tidy = false, .hoistConstants = false};
  options.allow = [&](const Rewrite &rewrite) {
    return rewrite.kind != RewriteKind::MergeConstant &&
           llvm::is_contained(roots, rewrite.origin) &&
           !llvm::is_contained(tried, rewrite);
  };
  while (tried.size() < maxRewrites) {
    auto run = llvm::expectedToOptional(linter.trace(unit, options));
    if (!run || run->steps.empty())
      break;
    const Step &first = run->steps.front();
    tried.push_back(first.rewrite);
    if (first.rewrite.origin == op ||
        llvm::any_of(first.casts, [&](auto &fold) { return fold.cast == op; }))
      found.push_back(first.rewrite);
  }
  return found;
}

static void addRewrites(Linter &linter, Statement &unit, Statement &statement,
                        std::vector<IdeAction> &actions) {
  std::vector<Rewrite> rewrites = findRewrites(linter, unit, statement);
  if (!rewrites.empty())
    actions.push_back({"Explain the canonicalization of " +
                           describe(linter.document, statement),
                       "refactor.explain", "", statement.getBegin()});
  // "Apply canonicalization" is the action for a single one.
  if (rewrites.size() < 2)
    return;
  for (const Rewrite &rewrite : rewrites) {
    Statement &root = *Document::getStatement(rewrite.origin);
    actions.push_back({llvm::formatv("Apply only {0} to {1}", rewrite.name,
                                     describe(linter.document, root)),
                       "refactor.rewrite",
                       llvm::formatv("rewrite {0} {1} {2}", root.getBegin(),
                                     unsigned(rewrite.kind), rewrite.name)});
  }
}

static void addChecks(Linter &linter, Statement &function,
                      std::vector<IdeAction> &actions) {
  std::vector<std::string> prefixes;
  for (auto [index, line] : llvm::enumerate(readRunLines(linter))) {
    if (!canWriteChecks(line) || llvm::is_contained(prefixes, line.checkPrefix))
      continue;
    prefixes.push_back(line.checkPrefix);
    actions.push_back(
        {llvm::formatv("Write or refresh the FileCheck lines ({0}) of {1}",
                       line.checkPrefix, describe(linter.document, function)),
         "refactor.rewrite.filecheck",
         llvm::formatv("check {0} {1}", function.getBegin(), index)});
  }
}

std::vector<IdeAction> tlsp::listIdeActions(Linter &linter, Range range) {
  Statement *statement = findOpOnLine(linter.document, range.begin);
  if (!statement || !statement->op)
    return {};
  std::vector<IdeAction> actions;
  Statement *unit = findUnit(linter.document, statement->getBegin());
  if (unit && statement->state == Statement::State::Parsed)
    addRewrites(linter, *unit, *statement, actions);
  if (Statement *function = findFunction(linter.document, *statement))
    addChecks(linter, *function, actions);

  return actions;
}

llvm::Expected<std::vector<TextEdit>> tlsp::computeIdeAction(Linter &linter,
                                                             StringRef id) {
  llvm::SmallVector<StringRef> fields;
  id.split(fields, ' ', /*MaxSplit=*/3);
  Offset offset = 0;
  uint32_t number = 0;
  if (fields.size() >= 3 && llvm::to_integer(fields[1], offset) &&
      llvm::to_integer(fields[2], number) &&
      offset < linter.document.getText().size()) {
    Statement &statement = linter.document.getStatementAt(offset);
    if (fields[0] == "rewrite")
      return linter.computeFix(
          {.range = statement.getOpNameRange()},
          {.kind = Fix::Kind::Replay,
           .targets = {{offset, number, fields.back().str()}}});
    std::vector<RunLine> lines = readRunLines(linter);
    if (number < lines.size() && isFunction(linter.document, statement))
      return writeChecks(linter, statement, lines[number]);
  }
  return llvm::createStringError("this action is not for the present text");
}
