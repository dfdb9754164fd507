#include "server/lint/CompilerReports.h"
#include "server/analysis/CompilerFacts.h"
#include "server/analysis/ReportCache.h"
#include "server/compiler/Acceptance.h"
#include "server/lint/CompilerAdvice.h"
#include "server/lint/Linter.h"
#include "server/lint/ReportFields.h"
#include "server/lint/TextContext.h"
#include "server/model/link/KnownRoles.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tlsp {

using Verdict = CompilerFacts::Verdict;

struct ChunkReport {
  size_t section;
  /// The section's own come first.
  std::vector<CompilerFacts> facts;
};

struct ChunkReports {
  std::vector<ChunkReport> chunks;
  std::string failure;
};

void listFields(auto &archive, CompilerFacts::Value &x) {
  archive(x.type, x.fact);
}
void listFields(auto &archive, CompilerFacts &x) {
  archive(x.begin, x.values, x.arguments, x.symbol, x.operandCount, x.changes,
          x.findings, x.verdict);
}
void listFields(auto &archive, ChunkReport &x) { archive(x.section, x.facts); }
void listFields(auto &archive, ChunkReports &x) {
  archive(x.chunks, x.failure);
}

namespace {

/// Makes one chunk's report.
class Reporter {
public:
  Reporter(const Linter &linter, Statement &section)
      : document(linter.document), name(linter.settings.compiler.getName()),
        section(section), chunk(getChunk(section)) {}

  std::vector<CompilerFacts> report(const Examination &examination);

private:
  Range findRange(Offset place) const;
  Finding &add(const Rule &rule, Range range, std::string message);
  void addMessage(const Rule &rule, const CompilerMessage &message);
  void addCastFolds();

  const Document &document;
  StringRef name;
  Statement &section;
  Range chunk;
  ChunkFacts facts;
  std::vector<Finding> findings;
};

/// The token there; without a place, the head of the chunk's first op.
Range Reporter::findRange(Offset place) const {
  StringRef text = document.getText();
  if (place == unknownPlace) {
    for (const auto &statement : section.bodies.front()->statements)
      if (statement->kind == Statement::Kind::Op)
        return statement->getHeadRange();
    return Lexer(text, chunk).nextCode().range();
  }
  Offset begin = std::min(chunk.begin + place, chunk.end);
  Token token = Lexer(text, {begin, chunk.end}).next();
  return token.begin == begin ? token.range() : Range{begin, begin};
}

Finding &Reporter::add(const Rule &rule, Range range, std::string message) {
  return findings.emplace_back(
      Finding{&rule, rule.severity, range, std::move(message)});
}

void Reporter::addMessage(const Rule &rule, const CompilerMessage &message) {
  Finding &finding = add(rule, findRange(message.offset), message.text);
  for (const CompilerMessage &note : message.notes)
    finding.notes.push_back(
        {note.offset == unknownPlace ? finding.range : findRange(note.offset),
         note.text});
}

void Reporter::addCastFolds() {
  Statement *last = nullptr;
  for (auto [cast, user] : facts.castFolds) {
    std::string into = document.getFullOpName(*user);
    if (std::exchange(last, cast) != cast) {
      StringRef value =
          NameRef{cast, &cast->names.front()}.getRange().in(document.getText());
      add(rules::foldableCast, cast->getOpNameRange(),
          formatv("cast {0} folds into {1} under {2}", value, into, name))
          .fixes = {{.kind = Fix::Kind::Compiler,
                     .title = formatv("Fold cast {0} as {1} does", value, name),
                     .safe = false}};
    }
    findings.back().notes.push_back(
        {user->getOpNameRange(), "folds into this " + into});
  }
}

std::vector<CompilerFacts> Reporter::report(const Examination &examination) {
  const auto &[verdict, written, canonical] = examination;
  if (!written.empty()) {
    GenericIr before(written), after(canonical.output);
    facts = readChunkFacts(document, section, before,
                           after.isWhole ? &after : nullptr);
    addCastFolds();
    for (CompilerMessage error : ArrayRef(canonical.errors).take_front()) {
      error.text = "no folds here, as --canonicalize fails: " + error.text;
      addMessage(rules::canonicalizerFault, error);
    }
  }
  // A dump may lack what it refers to, which our own verdicts allow for.
  Verdict outcome = verdict.isAccepted            ? Verdict::Accepted
                    : isDumped(document, section) ? Verdict::None
                                                  : Verdict::Rejected;
  if (outcome == Verdict::Rejected)
    for (const CompilerMessage &error : verdict.errors)
      addMessage(rules::compilerError, error);
  for (Finding &finding : findings)
    finding.shift(-int64_t(section.getBegin()));
  facts.statements[&section] = {.verdict = outcome,
                                .findings = std::move(findings)};

  std::vector<CompilerFacts> all(1);
  for (auto &[statement, told] : facts.statements) {
    told.begin = statement->getBegin() - chunk.begin;
    (statement == &section ? all.front() : all.emplace_back()) =
        std::move(told);
  }
  return all;
}

Verdict getVerdict(Statement &statement) {
  return isToldCurrent(statement) ? statement.getSection().told->verdict
                                  : Verdict::None;
}

/// Whether a finding of ours says that the text is not valid.
bool isVerdict(const Finding &finding) {
  return finding.rule->severity == Severity::Error;
}

uint64_t getKey(const Document &document, const Finding &finding) {
  Statement &statement = document.getStatementAt(finding.range.begin);
  return stable_hash_combine(
      xxh3_64bits(statement.getOpNameRange().in(document.getText())),
      xxh3_64bits(finding.message));
}

/// The comments that expect this error of the compiler's.
SmallVector<const Expectation *> findExpectations(const TextContext &context,
                                                  const Finding &error) {
  Offset line = findLineStart(context.document.getText(), error.range.begin);
  SmallVector<const Expectation *> found;
  for (const Expectation &each : context.expectations)
    if (each.kind == "error" &&
        (each.line == line ||
         (each.designator == "unknown" &&
          &context.document.getStatementAt(each.range.begin).getSection() ==
              &context.document.getStatementAt(line).getSection())) &&
        each.matches(error.message))
      found.push_back(&each);
  return found;
}

void offerExpectation(const TextContext &context, Finding &error) {
  if (context.directives.get(Directives::Run).empty())
    return;
  TextEdit edit =
      addExpectation(context.document.getText(), context.expectations,
                     {error.range, error.message}, error.notes);
  error.fixes.push_back({.title = "Add an expected-error comment",
                         .automatic = false,
                         .range = edit.range,
                         .text = std::move(edit.text)});
}

} // namespace

Interest getInterestOfCheck(const Settings &settings, bool isLitTest) {
  const Rule &rule = rules::foldableCast;
  return rule.shows(settings,
                    isLitTest ? Severity::Hint : rule.getSeverity(settings))
             ? Interest::Casts
             : Interest::None;
}

bool CompilerReports::isOn() const {
  return linter.settings.compiler && failure.empty();
}

std::vector<size_t> CompilerReports::findMissing() const {
  std::vector<size_t> missing;
  if (isOn())
    for (auto [index, section] : enumerate(linter.document.getSections()))
      if (!isToldCurrent(*section))
        missing.push_back(index);
  return missing;
}

std::string CompilerReports::make(ArrayRef<size_t> sections,
                                  Interest interest) const {
  const Document &document = linter.document;
  std::vector<Question> questions;
  for (size_t index : sections)
    questions.push_back(
        {getChunk(*document.getSections()[index]).in(document.getText()),
         interest});
  ChunkReports reports;
  auto examinations = examine(linter.settings, questions);
  if (!examinations)
    return serialize(ChunkReports{{}, toString(examinations.takeError())});
  for (auto [index, examination] : zip(sections, *examinations))
    reports.chunks.push_back(
        {index,
         Reporter(linter, *document.getSections()[index]).report(examination)});
  return serialize(reports);
}

void CompilerReports::take(StringRef bytes) {
  Document &document = linter.document;
  ChunkReports reports = std::move(*deserialize<ChunkReports>(bytes));
  failure = std::move(reports.failure);
  if (!failure.empty()) {
    overruled.clear();
    for (const auto &section : document.getSections())
      section->told.reset();
  }
  for (auto &[index, all] : reports.chunks) {
    Statement &section = *document.getSections()[index];
    Offset begin = getChunk(section).begin;
    section.walk([](Statement &statement) { statement.told.reset(); });
    for (CompilerFacts &facts : all) {
      Statement &owner = &facts == all.data()
                             ? section
                             : document.getStatementAt(begin + facts.begin);
      facts.isCurrent = true;
      if (!owner.prototype && owner.kind == Statement::Kind::Op &&
          section.told->verdict == Verdict::Accepted)
        setKnownRoles(document, owner, facts.arguments, facts.operandCount,
                      facts.symbol);
      owner.told = std::make_shared<CompilerFacts>(std::move(facts));
    }
  }
  // Only an editor, which shows hints, has later versions of a text.
  if (!linter.settings.hintsByDefault)
    return;
  TextContext context(document, linter.settings);
  for (const Rule *rule : getRules())
    if (rule->checkText && rule->severity == Severity::Error)
      rule->checkText(context);
  for (const Finding &finding : context.findings)
    if (getVerdict(document.getStatementAt(finding.range.begin)) ==
        Verdict::Accepted)
      overruled.insert(getKey(document, finding));
}

void CompilerReports::complete() {
  if (std::vector<size_t> missing = findMissing(); !missing.empty())
    take(
        make(missing, getInterestOfCheck(linter.settings, linter.isLitTest())));
}

/// Until the next verdict its findings move along, but for those on edited
/// lines.
static void outdate(Statement &section, StringRef text, Change change) {
  CompilerFacts &told = *section.told;
  told.isCurrent = false;
  int64_t begin = section.getBegin();
  Range edited{findLineStart(text, change.begin),
               findLineEnd(text, change.newEnd)};
  erase_if(told.findings, [&](Finding &finding) {
    std::optional<Range> moved =
        moveAlong(finding.range.shifted(begin), change);
    if (change.begin < begin || !moved || moved->touches(edited) ||
        !section.getRange().contains(*moved))
      return true;
    finding = {finding.rule, finding.severity, moved->shifted(-begin),
               std::move(finding.message)};
    return false;
  });
}

void CompilerReports::update(Change change) {
  const Document &document = linter.document;
  if (!isOn())
    return;
  // A marker's line decides where the chunk before it ends, and a RUN line
  // rebuilds all sections if it changes how they split.
  Offset line = findLineStart(document.getText(), change.begin);
  Range reached{line - (line > 0), change.newEnd};
  auto sections = document.getSections();
  for (const auto *section = partition_point(
           sections,
           [&](auto &each) { return each->range.end <= reached.begin; });
       section != sections.end() && (*section)->range.begin <= reached.end;
       ++section)
    if ((*section)->told)
      outdate(**section, document.getText(), change);
}

void CompilerReports::overrule(TextContext &context) const {
  const Document &document = context.document;
  std::vector<Finding> &findings = context.findings;
  if (!isOn())
    return adviseCompiler(context);
  // Ours may have a fix for the statement that the compiler rejects.
  DenseMap<Statement *, std::vector<Fix>> fixes;
  DenseSet<Statement *> blamed;
  bool isAllJudged = judgesAll();
  erase_if(findings, [&](Finding &finding) {
    if (!isVerdict(finding))
      return isAllJudged && finding.rule == &rules::unknownDialect;
    Statement &statement = document.getStatementAt(finding.range.begin);
    if (overruled.contains(getKey(document, finding)))
      return true;
    if (getVerdict(statement) == Verdict::None)
      return blamed.insert(&statement), false;
    // MLIR's words, which such a comment would expect, are not the compiler's.
    for (Fix &fix : finding.fixes)
      if (!StringRef(fix.text).contains("expected-error"))
        fixes[&statement].push_back(std::move(fix));
    return true;
  });

  DenseSet<Offset> met;
  for (const auto &section : document.getSections()) {
    if (!section->told)
      continue;
    size_t first = findings.size(), metBefore = met.size();
    for (Finding finding : section->told->findings) {
      finding.shift(section->getBegin());
      Statement *statement = &document.getStatementAt(finding.range.begin);
      if (isVerdict(finding)) {
        auto expectations = findExpectations(context, finding);
        for (const Expectation *expectation : expectations)
          met.insert(expectation->range.begin);
        if (!expectations.empty() || blamed.contains(statement))
          continue;
        finding.fixes = std::exchange(fixes[statement], {});
        if (section->told->isCurrent)
          offerExpectation(context, finding);
      }
      findings.push_back(std::move(finding));
    }
    // Older versions stop at the first error, so tests leave later ones open.
    for (Finding &finding : drop_begin(findings, first))
      if (isVerdict(finding) && met.size() > metBefore)
        finding.severity = Severity::Hint;
  }
  erase_if(findings, [&](const Finding &finding) {
    return finding.rule == &rules::unmetExpectation &&
           met.contains(finding.range.begin);
  });
}

bool CompilerReports::judgesAll() const {
  return all_of(linter.document.getSections(), [](const auto &section) {
    return section->told && section->told->verdict != Verdict::None;
  });
}

static bool changesIn(const Body &body, Range range) {
  size_t first = std::max<size_t>(body.countUpTo(range.begin), 1) - 1;
  return any_of(ArrayRef(body.statements)
                    .take_front(body.countUpTo(range.end))
                    .drop_front(first),
                [&](const auto &statement) {
                  return (statement->told && statement->told->changes &&
                          range.contains(statement->getBegin())) ||
                         any_of(statement->bodies, [&](const auto &inner) {
                           return changesIn(*inner, range);
                         });
                });
}

bool CompilerReports::changesIn(Range range) const {
  return any_of(linter.document.getSections(), [&](const auto &section) {
    return section->told && section->range.touches(range) &&
           tlsp::changesIn(*section->bodies.front(), range);
  });
}

} // namespace tlsp
