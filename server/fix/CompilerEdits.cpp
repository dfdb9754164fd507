#include "server/fix/CompilerEdits.h"
#include "server/compiler/Acceptance.h"
#include "server/compiler/ChunkMerge.h"
#include "server/compiler/ChunkText.h"
#include "server/edit/Trivia.h"
#include "server/edit/diff/Diff.h"
#include "server/fix/CompilerLosses.h"
#include "server/syntax/Lexer.h"

using namespace llvm;

namespace tlsp {
namespace {

using Choice = DenseSet<Statement *>;

/// One chunk on its way.
struct Job {
  Statement &section;
  /// Each is tried in turn. An empty list chooses all of the chunk.
  std::vector<Choice> choices;
  Examination examination;
  std::unique_ptr<GenericIr> canonical;
  std::unique_ptr<PrintedChunk> before, after;
  /// The functions that are to stay as they are.
  std::vector<Range> spared;
  unsigned unchecked = 0, attempts = 0;
  bool isDone = false;

  bool isWhole() const { return choices.empty() && spared.empty(); }
};

std::vector<StringRef> sortComments(StringRef text) {
  std::vector<StringRef> comments;
  forEachComment(text, {0, Offset(text.size())},
                 [&](Range comment) { comments.push_back(comment.in(text)); });
  sort(comments);
  return comments;
}

/// We do not have the compiler print blobs, so it may name no new one.
bool hasAllResources(StringRef merged, StringRef original) {
  constexpr StringLiteral head = "dense_resource<";
  while (!(merged = merged.split(head).second).empty())
    if (!original.contains((head + merged.split('>').first + ">").str()))
      return false;
  return true;
}

void addLineEdits(StringRef text, Range chunk, StringRef merged,
                  std::vector<TextEdit> &edits) {
  Offset at = chunk.begin;
  unsigned line = 0;
  for (const Hunk &hunk : diffTexts(chunk.in(text), merged, /*context=*/0)) {
    for (; line < hunk.oldStart; ++line)
      at = std::min<size_t>(text.find('\n', at), chunk.end - 1) + 1;
    TextEdit &edit = edits.emplace_back(TextEdit{{at, at}});
    for (const auto &[mark, content] : hunk.lines)
      if (mark == '+')
        edit.text += content;
      else
        edit.range.end = at += content.size(), ++line;
  }
}

class Rewriter {
public:
  explicit Rewriter(Linter &linter)
      : linter(linter), document(linter.document),
        name(linter.settings.compiler.getName().str()) {}

  /// The error is for a compiler that does not work.
  Error run();

  std::deque<Job> jobs;
  Rewritten result;
  /// The sections that changed.
  DenseSet<Statement *> changed;

private:
  StringRef getText(const Job &job) const {
    return getChunk(job.section).in(document.getText());
  }
  SmallVector<Job *> getOpen() {
    return to_vector(make_pointer_range(
        make_filter_range(jobs, [](Job &job) { return !job.isDone; })));
  }
  void leaveOut(Job &job, const Twine &why);
  Error examineAll();
  Error printAll();
  std::string merge(const Job &job) const;
  Error attemptAll(bool isWhole);

  Linter &linter;
  Document &document;
  std::string name;
};

void Rewriter::leaveOut(Job &job, const Twine &why) {
  job.isDone = true;
  result.unitsLeftOut += job.examination.verdict.isAccepted;
  result.leftOut.push_back(
      {Lexer(document.getText(), getChunk(job.section)).nextCode().range(),
       ("this chunk was left as it is: " + why).str()});
}

Error Rewriter::examineAll() {
  std::vector<Question> questions;
  for (Job &job : jobs)
    questions.push_back({getText(job), Interest::All});
  auto examinations = examine(linter.settings, questions);
  if (!examinations)
    return examinations.takeError();
  for (auto [job, examination] : zip(jobs, *examinations)) {
    const auto &[verdict, written, canonical] = job.examination =
        std::move(examination);
    if (!verdict.isAccepted)
      leaveOut(job, name + " rejects it");
    else if (!canonical.errors.empty())
      leaveOut(job, canonical.errors.front().text);
    else if (written.empty())
      job.isDone = true;
    if (job.isDone)
      continue;
    GenericIr before(written);
    job.canonical = std::make_unique<GenericIr>(canonical.output);
    if (!before.isWhole || !job.canonical->isWhole)
      leaveOut(job, "we cannot read what " + name + " prints");
    job.isDone |= before.getFingerprint(/*withConstantOrder=*/true) ==
                  job.canonical->getFingerprint(/*withConstantOrder=*/true);
  }
  return Error::success();
}

Error Rewriter::printAll() {
  SmallVector<Job *> open = getOpen();
  std::vector<std::string> texts;
  for (Job *job : open)
    texts.push_back(blankLocations(getText(*job)));
  std::vector<Answer> before, after;
  for (std::vector<Answer> *answers : {&before, &after})
    if (Error error =
            askCompiler(linter.settings, texts,
                        getLocatedFlags(/*isGeneric=*/false, answers == &after))
                .moveInto(*answers))
      return error;
  for (auto [job, old, fresh] : zip(open, before, after)) {
    if (!old.isAccepted || !fresh.isAccepted) {
      leaveOut(*job, (old.isAccepted ? fresh : old).errors.front().text);
      continue;
    }
    Statement &section = job->section;
    job->before = std::make_unique<PrintedChunk>(document, section, old.output);
    job->after = std::make_unique<PrintedChunk>(document, section, fresh.output,
                                                job->before.get());
    CompilerLosses losses =
        findCompilerLosses(linter, section, GenericIr(job->examination.written),
                           *job->canonical, *job->after);
    job->unchecked = losses.unchecked;
    for (auto &[unit, note] : losses.spared)
      if (job->choices.empty() ||
          any_of(job->choices.back(), [&](Statement *chosen) {
            return unit.contains(chosen->getBegin());
          })) {
        job->spared.push_back(unit);
        result.leftOut.push_back(std::move(note));
      }
  }
  return Error::success();
}

constexpr unsigned fidelities = unsigned(Fidelity::Printed) + 1;

std::string Rewriter::merge(const Job &job) const {
  auto isChosen = [&](Statement &statement) {
    return (job.choices.empty() ||
            job.choices[job.attempts / fidelities].contains(&statement)) &&
           none_of(job.spared, [&](Range unit) {
             return unit.contains(statement.getBegin());
           });
  };
  MergeRequest request{document,    job.section,
                       *job.before, *job.after,
                       nullptr,     Fidelity(job.attempts % fidelities)};
  if (!job.isWhole())
    request.isChosen = isChosen;
  return mergeChunk(request);
}

/// The whole result must be the compiler's IR. A part of it must lead there.
Error Rewriter::attemptAll(bool isWhole) {
  SmallVector<Job *> open = getOpen();
  erase_if(open, [&](Job *job) { return job->isWhole() != isWhole; });
  std::vector<std::string> texts;
  for (Job *job : open)
    texts.push_back(merge(*job));
  auto answers = askCompiler(linter.settings, texts,
                             getLocatedFlags(/*isGeneric=*/true, !isWhole));
  if (!answers)
    return answers.takeError();
  for (auto [job, text, answer] : zip(open, texts, *answers)) {
    StringRef original = getText(*job);
    if (text == original && !isWhole &&
        job->attempts / fidelities + 1 >= job->choices.size()) {
      job->isDone = true;
    } else if (answer.isAccepted && text != original &&
               GenericIr(answer.output).getFingerprint(isWhole) ==
                   job->canonical->getFingerprint(isWhole) &&
               sortComments(text) == sortComments(original) &&
               hasAllResources(text, original)) {
      addLineEdits(document.getText(), getChunk(job->section), text,
                   result.edits);
      result.unchecked += job->unchecked;
      changed.insert(&job->section);
      job->isDone = true;
    } else if (++job->attempts ==
               fidelities * std::max<size_t>(job->choices.size(), 1)) {
      leaveOut(*job,
               !job->choices.empty()
                   ? "these ops cannot change without those around them"
               : answer.isAccepted
                   ? name + " does not read its result back as the same IR"
                   : name +
                         " rejects the result: " + answer.errors.front().text);
    }
  }
  return Error::success();
}

Error Rewriter::run() {
  if (Error error = examineAll())
    return error;
  if (Error error = printAll())
    return error;
  while (!getOpen().empty())
    for (bool isWhole : {true, false})
      if (Error error = attemptAll(isWhole))
        return error;
  sort(result.edits, [](auto &a, auto &b) { return a.range < b.range; });
  sort(result.leftOut, [](auto &a, auto &b) { return a.range < b.range; });
  return Error::success();
}

/// The users of what changes may have to change along.
void chooseWithUsers(const Document &document, Statement &statement,
                     Choice &choice) {
  choice.insert(&statement);
  for (Name &name : statement.names)
    if (name.role == Name::Role::Result)
      for (NameRef use : document.findUses({&statement, &name}))
        choice.insert(use.statement);
}

} // namespace

std::optional<Rewritten> canonicalizeWithCompiler(Linter &linter, Range range) {
  if (!linter.compiler.isOn())
    return std::nullopt;
  Rewriter rewriter(linter);
  for (const auto &section : linter.document.getSections()) {
    if (!section->getRange().touches(range))
      continue;
    Choice choice;
    bool isWhole = true;
    section->walk([&](Statement &statement) {
      Range own = statement.getRange();
      if (range.contains(own) ||
          (statement.bodies.empty() && own.begin < range.end &&
           range.begin < own.end))
        choice.insert(&statement);
      else if (statement.kind == Statement::Kind::Op)
        isWhole = false;
    });
    if (choice.empty())
      continue;
    Job &job = rewriter.jobs.emplace_back(Job{*section});
    if (isWhole)
      continue;
    job.choices = {choice};
    for (Statement *statement : choice)
      chooseWithUsers(linter.document, *statement, job.choices.front());
  }
  if (errorToBool(rewriter.run()))
    return std::nullopt;
  return std::move(rewriter.result);
}

Rewritten foldCastsWithCompiler(Linter &linter, ArrayRef<Offset> casts) {
  if (casts.empty())
    return {};
  Rewriter rewriter(linter);
  std::deque<Job> &jobs = rewriter.jobs;
  Document &document = linter.document;
  for (Offset offset : casts) {
    Statement &cast = document.getStatementAt(offset);
    if (jobs.empty() || &jobs.back().section != &cast.getSection())
      jobs.push_back({cast.getSection(), std::vector<Choice>(2)});
    std::vector<Choice> &choices = jobs.back().choices;
    chooseWithUsers(document, cast, choices.front());
    Statement *unit = linter.getUnitAt(offset);
    if (!unit || !choices.back().contains(unit))
      (unit ? *unit : cast.getSection()).walk([&](Statement &statement) {
        choices.back().insert(&statement);
      });
  }
  if (Error error = rewriter.run())
    return {.leftOut = {{{}, toString(std::move(error))}}};
  rewriter.result.fixed = count_if(casts, [&](Offset offset) {
    return rewriter.changed.contains(
        &document.getStatementAt(offset).getSection());
  });
  return std::move(rewriter.result);
}

} // namespace tlsp
