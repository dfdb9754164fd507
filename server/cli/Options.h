#ifndef TENSOR_LSP_SERVER_CLI_OPTIONS_H
#define TENSOR_LSP_SERVER_CLI_OPTIONS_H

#include "server/lint/Rule.h"
#include "server/lsp/front/Server.h"
#include <optional>
#include <string>
#include <vector>

namespace tlsp::cli {

/// A later one outranks an earlier one.
enum ExitCode : uint8_t { Clean, Unclean, Failure };

enum class Command : uint8_t {
  Server,
  Check,
  Canonicalize,
  Explain,
  Run,
  Shapes,
  Specialize,
  Passes,
  Rule
};
enum class Format : uint8_t { Full, Concise, Json, Sarif, Github };
enum class Color : uint8_t { Auto, Always, Never };

struct Options {
  Command command = Command::Server;
  /// Its version, plugins, trust and settings file hold for every command.
  ServerOptions server;
  Color color = Color::Auto;

  /// `-` is stdin.
  std::vector<std::string> paths;
  std::string stdinFilename;
  bool forceExclude = false;
  /// 0 is one for each core.
  unsigned jobs = 0;

  /// `check --fix`, or `-i`.
  bool write = false;
  bool diff = false;
  /// `canonicalize --check`.
  bool listChanged = false;
  bool unsafeFixes = false;
  bool statistics = false;
  RuleNames select, ignore;
  Format format = Format::Full;

  /// `FILE[:LINE[:COL]]` for `explain`, and the name for `rule`.
  std::string subject;
  bool wholeFunction = false;
  /// For `run`.
  std::string function = "main";
  /// Its `--input`s, or the `--set`s of `specialize`.
  std::vector<std::string> inputs;
  /// For `shapes` and `specialize`; empty if none is named.
  std::string onlyFunction;
  /// For `passes --diff`; it counts from 1.
  std::optional<unsigned> section;

  bool readsStdin() const { return paths.size() == 1 && paths[0] == "-"; }
};

/// Gives an exit code if nothing is left to do: after help, the version, or a
/// usage error.
std::optional<ExitCode> parseCommandLine(int argc, char **argv,
                                         Options &options);

} // namespace tlsp::cli

#endif
