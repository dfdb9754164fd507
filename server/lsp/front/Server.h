#ifndef TENSOR_LSP_SERVER_LSP_FRONT_SERVER_H
#define TENSOR_LSP_SERVER_LSP_FRONT_SERVER_H

#include "dialect/ir/Plugins.h"
#include <string>

namespace tlsp {

struct ServerOptions {
  enum class Log { Verbose, Info, Error };

  std::string version;
  Log log = Log::Info;
  /// Indent the JSON that is sent.
  bool pretty = false;
  /// Messages end at a `// -----` line and have no header.
  bool delimited = false;
  /// Implies `delimited`, `pretty` and a verbose log, and finishes all work for
  /// a message before reading the next.
  bool litTest = false;

  /// Those that the user named.
  Plugins plugins;
  std::string compiler;
  /// Run the plugins and the compiler that settings files name, without asking.
  bool trustPlugins = false;
  /// A settings file to use instead of the nearest one.
  std::string config;
};

/// Speaks LSP on stdin and stdout, and gives the exit code. The process must
/// have one thread.
int runServer(const mlir::DialectRegistry &registry, ServerOptions options);

} // namespace tlsp

#endif
