#include "server/lint/Rule.h"
#include "server/settings/Nearest.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace tlsp {

ArrayRef<const Rule *> getRules() {
  static const Rule *const all[] = {
      &rules::syntaxError,        &rules::invalidIr,
      &rules::compilerError,      &rules::renamedOp,
      &rules::foldableCast,       &rules::needlessCast,
      &rules::failingCast,        &rules::shapeMismatch,
      &rules::outOfBounds,        &rules::uninitializedRead,
      &rules::parallelReduction,  &rules::droppedAttribute,
      &rules::canonicalizerFault, &rules::unmetExpectation,
      &rules::staticShape,        &rules::constantResult,
      &rules::foldableOp,         &rules::deadCode,
      &rules::unknownDialect,     &rules::failingCheck,
  };
  return all;
}

const RuleNames &getRuleNames() {
  static const auto names =
      map_range(getRules(), [](const Rule *rule) { return rule->name.str(); });
  static const RuleNames all(names.begin(), names.end());
  return all;
}

const Rule &getRule(Subject subject) {
  return **find_if(getRules(),
                   [&](const Rule *rule) { return rule->subject == subject; });
}

Expected<const Rule *> findRule(StringRef name) {
  for (const Rule *rule : getRules())
    if (rule->name == name)
      return rule;
  return createUnknownNameError("rule", name, getRuleNames());
}

Severity Rule::getSeverity(const Settings &settings) const {
  auto found = settings.severities.find(name);
  return found == settings.severities.end() ? severity : found->second;
}

bool Rule::shows(const Settings &settings, Severity chosen) const {
  if (is_contained(settings.ignore, name))
    return false;
  if (settings.select && is_contained(*settings.select, name))
    return true;
  return (!settings.select || isAlwaysSelected) &&
         (settings.hintsByDefault || chosen != Severity::Hint);
}

static void writeParagraph(raw_ostream &os, const Twine &paragraph) {
  constexpr size_t width = 80;
  std::string text = paragraph.str();
  StringRef rest = text;
  os << '\n';
  while (rest.size() > width) {
    size_t cut = rest.rfind(' ', width + 1);
    if (cut == StringRef::npos)
      break;
    os << rest.take_front(cut) << '\n';
    rest = rest.drop_front(cut + 1);
  }
  os << rest << '\n';
}

static void writeCode(raw_ostream &os, StringRef code) {
  os << "\n```mlir\n" << code.trim('\n') << "\n```\n";
}

std::string documentRule(const Rule &rule) {
  std::string text;
  raw_string_ostream os(text);
  os << "## " << rule.name << '\n';
  writeParagraph(os, rule.what + " Default: " + toString(rule.severity) + ".");
  writeParagraph(os, "**Why.** " + rule.why);
  writeCode(os, rule.example);
  if (!rule.fix.empty())
    writeParagraph(os, "**Fix.** " + rule.fix);
  if (!rule.fixedExample.empty())
    writeCode(os, rule.fixedExample);
  writeParagraph(os, "**Skips.** " + rule.skips);
  return text;
}

static constexpr StringLiteral introduction = R"(# Rules

<!-- Generated from server/lint/rules by `UPDATE_DOCS=1 build/bin/lint-tests`. -->

`tensor-lsp rule NAME` prints one section of this page. [Settings](settings.md)
tells how to select rules, change their severities and suppress a finding.

| Rule | Default | Reports |
|---|---|---|
)";

std::string documentRules() {
  std::string text = introduction.str();
  raw_string_ostream os(text);
  for (const Rule *rule : getRules())
    os << "| [`" << rule->name << "`](#" << rule->name << ") | "
       << toString(rule->severity) << (rule->fix.empty() ? "" : ", fix")
       << " | " << rule->what << " |\n";
  for (const Rule *rule : getRules())
    os << '\n' << documentRule(*rule);
  return text;
}

} // namespace tlsp
