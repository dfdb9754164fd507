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

  const LineIndex &getLines() const;

private:
  /// A file without findings needs none.
  mutable std::optional<LineIndex> lines;
};

/// One file that has been read. What it opens lasts until its outcome has been
/// sent, so that nobody waits for destructors.
class Job {
public:
  Job(const Input &input, Workspace &workspace, Canonicalizer &canonicalizer)
      : input(input), workspace(workspace), canonicalizer(canonicalizer) {}

  llvm::Error read();
  /// For bytecode, its printed form.
  OpenText &getOriginal() { return texts.front(); }
  OpenText &open(std::string text);
  /// Hands a changed text to the user: as a diff, in the file's place, or on
  /// stdout if it came from a pipe.
  void deliver(std::string text, const Options &options, Outcome &outcome);

  const Input &input;
  bool isBytecode = false;
  /// Its share of `-j`.
  unsigned cores = 1;

private:
  Workspace &workspace;
  Canonicalizer &canonicalizer;
  std::list<OpenText> texts;
};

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
