#ifndef TENSOR_LSP_SERVER_LSP_WORKER_WORKERSTATE_H
#define TENSOR_LSP_SERVER_LSP_WORKER_WORKERSTATE_H

#include "dialect/canonicalize/Canonicalizer.h"
#include "server/analysis/ReportCache.h"
#include "server/ide/passes/OpenDump.h"
#include "server/lint/Linter.h"
#include "server/lsp/worker/Diagnostics.h"
#include "server/lsp/worker/Worker.h"
#include "server/model/Document.h"

namespace tlsp {

using Clock = std::chrono::steady_clock;

/// A document as its worker holds it.
struct WorkerState {
  WorkerState(WorkerSetup &setup, Workspace &workspace, Channel &front);

  void send(const Envelope &envelope) const { front->send(envelope.pack()); }
  void sendToEditor(llvm::StringRef method, const Reply &params,
                    bool isCall) const;
  OpenDump *getDump();
  Request makeRequest(const llvm::json::Object &params);

  WorkerSetup &setup;
  const Client &client;
  Watch &watch;
  /// In a fork, the way to the worker.
  Channel *front;
  Canonicalizer canonicalizer;
  Document document;
  Linter linter;
  ReportCache reports;
  Diagnostics diagnostics;
  /// Findings, and the requests that show folds, wait for its verdicts.
  bool awaitsCompiler = false;
  /// Made when first asked for, for one version of the text.
  std::unique_ptr<OpenDump> dump;
};

/// The CPU time for a job outside the tasks that have limits of their own.
uint32_t getJobMs(const WorkerSetup &setup);

} // namespace tlsp

#endif
