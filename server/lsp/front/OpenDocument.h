#ifndef TENSOR_LSP_SERVER_LSP_FRONT_OPENDOCUMENT_H
#define TENSOR_LSP_SERVER_LSP_FRONT_OPENDOCUMENT_H

#include "server/lsp/front/EditedText.h"
#include "server/lsp/front/Replies.h"
#include "server/lsp/front/WorkProgress.h"
#include "server/lsp/handlers/WorkspaceSymbols.h"
#include "server/lsp/worker/Worker.h"
#include "server/process/Supervisor.h"
#include <deque>
#include <variant>

namespace tlsp {

/// What the documents use of the front.
struct Front {
  Environment environment;
  Transport transport;
  Replies replies;
  Configurations configurations;
};

/// A document as the front holds it: its text, the edits and requests that are
/// waiting their turn, and its worker, which it starts again after a crash.
class OpenDocument {
public:
  /// Without a version, it is an empty stand-in for one that is not open.
  OpenDocument(Front &front, llvm::StringRef uri, EditedText text,
               std::optional<int64_t> version);

  void addChange(ContentChange change);
  void addRequest(Ticket ticket, size_t handler, std::string params);
  void cancel(Ticket ticket);
  /// Whether its settings and plugins are as they were.
  bool isConfigured() const {
    return front.configurations.get(path) == configuration;
  }
  /// Starts afresh with the present ones.
  void reconfigure();
  /// Answers its requests, and may clear its diagnostics.
  void close(bool clears);

  /// Passes on what the worker has sent, and gives the worker its next job.
  void advance();
  bool needsWorker() const {
    return !getWorker() && (isStale || !queue.empty());
  }
  void startWorker();
  /// Its requests wait for the next worker.
  void stopWorker();
  /// Stops a worker that rests, once it has told its symbols; true if it has.
  bool retireWorker();
  /// Null if it has none.
  Child *getWorker() const { return supervisor.getChild(); }
  bool isBusy() const;

  const std::string uri, path;
  std::chrono::steady_clock::time_point lastUsed;
  Watch watch;
  Supervisor supervisor{watch};

private:
  struct Job {
    Ticket ticket;
    size_t handler;
    std::string params;
    /// Of the text that the worker had when it was given the job.
    std::optional<int64_t> version;
  };
  enum class Stage { Opening, Ready, Working, Paused };

  void handle(const std::string &message);
  void dispatch();
  bool isHeldBack() const;
  void applyChanges();
  void recover(const Death &death);
  void refuse(const std::string &reason);
  void publishOnly(llvm::json::Array diagnostics);
  llvm::json::Array describeRefusal() const;
  void answerWithoutWorker(const Job &job);
  void reportProgress();

  Front &front;
  EditedText text;
  std::optional<int64_t> version;
  Offset focus = 0;
  std::shared_ptr<const Configuration> configuration;
  std::deque<std::variant<std::vector<ContentChange>, Job>> queue;

  Stage stage = Stage::Opening;
  /// The requests that the worker has, and how far its own work is.
  std::vector<Job> jobs;
  int percentage = 100;
  std::optional<WorkProgress> progress;
  /// This version's diagnostics are not all out; its errors are.
  bool isStale = true, hasPublished = false;

  /// This version's, from a worker that has been retired.
  std::optional<std::vector<ListedSymbol>> symbols;

  bool loadsPlugins = true;
  /// Why this version gets no worker; empty if it does.
  std::string refusal;
};

} // namespace tlsp

#endif
