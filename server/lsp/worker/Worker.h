// The process that runs MLIR for one document.

#ifndef TENSOR_LSP_SERVER_LSP_WORKER_WORKER_H
#define TENSOR_LSP_SERVER_LSP_WORKER_WORKER_H

#include "mlir/IR/MLIRContext.h"
#include "server/lsp/front/Configuration.h"
#include "server/lsp/protocol/Envelope.h"
#include "server/process/Channel.h"

namespace tlsp {

/// What is the same for every document.
struct Environment {
  const mlir::DialectRegistry &registry;
  ServerOptions options;
  Client client;
  Features features;
  /// Each worker without plugins takes its fork's copy, and so starts with the
  /// commonest dialects loaded.
  std::unique_ptr<mlir::MLIRContext> context;
};

/// The front's own data, of which the fork has made the worker a copy.
struct WorkerSetup {
  const Environment &environment;
  const Configuration &configuration;
  llvm::StringRef uri, path;
  LineIndex &lines;
  int64_t version;
  /// Where the user last worked.
  Offset focus;
  bool loadsPlugins;
  /// False for a document that is not open in the editor.
  bool publishes;
  /// An earlier worker has published this version's errors.
  bool hasPublished;
};

/// Serves until the front closes the channel.
void runWorker(WorkerSetup setup, Channel &front, Watch &watch);

} // namespace tlsp

#endif
