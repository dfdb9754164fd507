// The worker's side of a `WorkerPool`: one file after another, in one context.

#ifndef TENSOR_LSP_SERVER_CLI_JOB_H
#define TENSOR_LSP_SERVER_CLI_JOB_H

#include "server/cli/Inputs.h"
#include "server/cli/Outcome.h"
#include "server/fix/Fixes.h"
#include "server/model/Document.h"
#include "server/process/Channel.h"
#include "server/syntax/LineIndex.h"
#include <list>

namespace tlsp::cli {

/// A text under analysis.
class OpenText {
public:
  OpenText(std::string text, const Input &input, Workspace &workspace,
           Canonicalizer &canonicalizer);

  /// 1-based, counting characters.
  Position locate(Offset offset) const;
  /// `name:line:column`, safe to show.
  std::string describe(Offset offset) const;

  const Input &input;
  const std::string text;
  Document document;
  Linter linter;

  /// For a part of a file: the lines before it, and the fixes listed there.
  uint32_t firstLine = 0;
  size_t earlierFixes = 0;

  const LineIndex &getLines() const;
  /// As `computeFix`. Many findings in a row may have the same fix.
  llvm::Expected<std::vector<TextEdit>> listFix(const Finding &finding,
                                                bool check);

private:
  /// A file without findings needs none.
  mutable std::optional<LineIndex> lines;
  std::vector<Fix::Target> lastGoals;
  std::vector<TextEdit> lastEdits;
};

/// One file that has been read. What it opens lasts until its outcome has been
/// sent, so that nobody waits for destructors.
class Job {
public:
  Job(const Input &input, Workspace &workspace, Canonicalizer &canonicalizer)
      : input(input), workspace(workspace), canonicalizer(canonicalizer) {}

  llvm::Error read();
  /// For bytecode, its printed form.
  OpenText &getOriginal();
  /// Visits the original. Of a large pass dump, whose sections need nothing of
  /// each other, it opens a few at a time and tells where they begin.
  void forEachPart(llvm::function_ref<void(OpenText &, Offset begin)> visit);
  /// It lasts as long as the part that is being visited.
  OpenText &open(std::string text);
  llvm::StringRef getText() const {
    return unopened ? *unopened : texts.front().text;
  }
  /// Hands changes to the user: as a diff, in the file's place, or on stdout if
  /// it came from a pipe.
  void deliver(std::vector<TextEdit> edits, const Options &options,
               Outcome &outcome);

  const Input &input;
  bool isBytecode = false;
  /// Its share of `-j`.
  unsigned cores = 1;

private:
  Workspace &workspace;
  Canonicalizer &canonicalizer;
  std::optional<std::string> unopened;
  std::list<OpenText> texts;
};

/// Adds the edits of a part that starts at `begin` to those of the file.
void appendEdits(std::vector<TextEdit> &all, std::vector<TextEdit> edits,
                 Offset begin);

/// Lines for stderr.
std::string describeLeftOut(const OpenText &file, llvm::ArrayRef<Note> notes);

using Task = llvm::function_ref<Outcome(Job &)>;

/// Answers each message, an index of `inputs`, with that file's outcome. Those
/// that it is asked for all have these plugins.
void serveJobs(Channel &parent, Watch &watch,
               const mlir::DialectRegistry &registry, const Plugins &plugins,
               llvm::ArrayRef<const Input *> inputs, Task task);

} // namespace tlsp::cli

#endif
