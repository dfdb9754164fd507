#ifndef TENSOR_LSP_SERVER_LSP_FRONT_CONFIGURATION_H
#define TENSOR_LSP_SERVER_LSP_FRONT_CONFIGURATION_H

#include "server/lsp/front/Server.h"
#include "server/lsp/protocol/Request.h"
#include "server/settings/Settings.h"
#include "llvm/ADT/StringSet.h"

namespace tlsp {

class Transport;

/// When a file was written, and its size; zeros if there is none.
using Stamp = std::pair<int64_t, uint64_t>;

/// What a document's worker is started with.
struct Configuration {
  Settings settings;
  Plugins plugins;
  /// Of the plugins' files, and the compiler's.
  std::vector<Stamp> stamps;

  bool operator==(const Configuration &) const = default;
};

/// Reads settings files, shows their errors, and decides on trust.
class Configurations {
public:
  /// `onTrust` is called when the user has allowed some code to run.
  Configurations(const ServerOptions &options, const Client &client,
                 Transport &transport, std::function<void()> onTrust);

  /// The configuration of a file, or for an empty path that of the first
  /// folder. The pointer stays the same until the settings or a plugin that
  /// they load change on disk.
  std::shared_ptr<const Configuration> get(llvm::StringRef path);
  /// Writes a compiler that the user has chosen into the settings of a file,
  /// and lets it run from now on.
  llvm::Error adoptCompiler(llvm::StringRef path, llvm::StringRef program);
  /// Asks the editor to tell of changes to files with this one's name.
  void watch(llvm::StringRef path);
  /// Shows an error, unless it is the same as the last.
  void showError(const std::string &message);

  /// Those of the editor's workspace.
  std::vector<std::string> folders;

private:
  struct File {
    std::optional<Stamp> stamp;
    std::shared_ptr<const Configuration> configuration;
    /// The code that the user was asked about, and that which is allowed.
    std::vector<std::string> asked, allowed;
    /// See `adoptCompiler`.
    std::string adopted;
  };

  std::string findSettings(llvm::StringRef path) const;
  void load(const std::string &path, File &file, bool isVouchedFor);
  Plugins getUserPlugins() const;
  bool isTrusted(llvm::StringRef settingsPath) const;
  void askForTrust(const std::string &path, File &file);

  const ServerOptions &options;
  const Client &client;
  Transport &transport;
  std::function<void()> onTrust;
  /// By their paths, and by whether a trusted folder holds the document, where
  /// the path does not tell that.
  std::map<std::pair<std::string, bool>, File> files;
  llvm::StringSet<> watched;
  std::string lastError;
};

} // namespace tlsp

#endif
