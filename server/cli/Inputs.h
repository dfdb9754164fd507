// From the paths on the command line to the files to work on, each with its
// settings.

#ifndef TENSOR_LSP_SERVER_CLI_INPUTS_H
#define TENSOR_LSP_SERVER_CLI_INPUTS_H

#include "server/cli/Options.h"
#include "server/settings/Settings.h"
#include <memory>

namespace tlsp::cli {

/// A settings file with the command line's flags on top.
struct Profile {
  Settings settings;
  Plugins plugins;
};

struct Input {
  /// As the user knows it.
  std::string name;
  /// With links resolved. Empty for stdin or a pipe, which can be read only
  /// once, and whose bytes are in `content`.
  std::string path;
  std::string content;
  uint64_t size = 0;
  std::shared_ptr<const Profile> profile;
  /// False if only the walk of a directory found it.
  bool isNamed = true;
};

struct Inputs {
  /// No file twice, and those of a directory sorted by name.
  std::vector<Input> files;
  /// The paths that could not be read or have wrong settings. Stderr has been
  /// told of them.
  unsigned failures = 0;
  /// Those of the first kind, each with the cause.
  std::vector<std::pair<std::string, std::string>> unreadable;
  /// What came from a pipe, but has no settings to be worked on with.
  std::string refusedText;

  std::vector<const Input *> getAll() const;
};

Inputs findInputs(const Options &options);

} // namespace tlsp::cli

#endif
