#include "test/unit/lint/Lint.h"
#include "dialect/canonicalize/Canonicalizer.h"
#include "server/edit/EditBuilder.h"
#include "test/unit/TestWorkspace.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace tlsp {

static Canonicalizer &getCanonicalizer() {
  static auto *canonicalizer = new Canonicalizer(getTestWorkspace().context);
  return *canonicalizer;
}

Linted::Linted(StringRef marked, Settings chosen)
    : Marked(marked), settings(std::move(chosen)),
      document(getTestWorkspace(), text),
      linter(document, getCanonicalizer(), settings) {}

std::vector<std::string> Linted::describe() {
  std::vector<std::string> lines;
  for (const Finding &finding : linter.checkAll())
    lines.push_back((finding.rule->name + ": " + finding.message).str());
  return lines;
}

std::vector<std::string> Linted::listRules() {
  std::vector<std::string> names;
  for (const Finding &finding : linter.checkAll())
    names.push_back(finding.rule->name.str());
  return names;
}

std::string Linted::fix(size_t index) {
  std::vector<Finding> findings = linter.checkAll();
  if (index >= findings.size() || findings[index].fixes.empty())
    return "no fix";
  auto edits = computeFix(linter, findings[index], findings[index].fixes[0]);
  return edits ? applyEdits(text, *edits) : llvm::toString(edits.takeError());
}

std::string Linted::apply(const Rewritten &rewritten) const {
  return applyEdits(text, rewritten.edits);
}

std::string Linted::fixAll(bool unsafeFixes) {
  Rewritten rewritten = tlsp::fixAll(linter, unsafeFixes);
  for (const Note &note : rewritten.leftOut)
    ADD_FAILURE() << note.message;
  return apply(rewritten);
}

ValueFact Linted::getFact(StringRef name, StringRef after) {
  Offset offset = text.find((name + " = ").str(), text.find(after));
  Statement *unit = findUnit(document, offset);
  if (!unit)
    return {.remarks = {"no such value"}};
  UnitReport report = linter.analyze(*unit, /*withFacts=*/true);
  const ValueFact *fact = report.findFact(offset - unit->getBegin());
  return fact ? *fact : ValueFact();
}

void Linted::replace(Range range, StringRef replacement) {
  text.replace(range.begin, range.size(), replacement);
  Change change = {range.begin, range.end,
                   Offset(range.begin + replacement.size())};
  document.update(text, change);
  linter.update();
}

Settings selecting(std::vector<std::string> names) {
  return {.select = cantFail(parseRuleNames(names, getRuleNames()))};
}

std::string readTestFile(const Twine &path) {
  auto buffer = MemoryBuffer::getFile(TEST_DIR "/" + path);
  EXPECT_TRUE(buffer) << path.str();
  return buffer ? (*buffer)->getBuffer().str() : "";
}

void checkFindings(const Rule &rule, StringRef marked) {
  Linted linted(marked);
  std::vector<Range> ranges;
  for (const Finding &finding : linted.linter.checkAll()) {
    EXPECT_EQ(finding.rule->name.str(), rule.name.str()) << finding.message;
    ranges.push_back(finding.range);
  }
  EXPECT_EQ(ranges, linted.ranges) << testing::PrintToString(linted.describe());
}

void checkFix(const Rule &rule, StringRef marked, StringRef fixed) {
  checkFindings(rule, marked);
  EXPECT_EQ(Linted(marked).fix(), fixed.str());
}

} // namespace tlsp
