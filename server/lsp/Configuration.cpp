#include "server/lsp/Configuration.h"
#include "server/lsp/Transport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LSP/Protocol.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tlsp {

std::string toPath(StringRef uri) {
  if (!uri.starts_with("file:"))
    return "";
  auto parsed = expectedToOptional(lsp::URIForFile::fromURI(uri));
  return parsed ? parsed->file().str() : "";
}

Configurations::Configurations(const ServerOptions &options,
                               const Client &client, Transport &transport,
                               std::function<void()> onTrust)
    : options(options), client(client), transport(transport),
      onTrust(std::move(onTrust)) {}

std::shared_ptr<const Configuration> Configurations::get(StringRef path) {
  if (path.empty() && !folders.empty())
    path = folders.front();
  std::string found = options.config;
  if (found.empty() && !path.empty())
    found = findSettingsFile(path);

  sys::fs::file_status status;
  std::pair<int64_t, uint64_t> stamp;
  if (!found.empty() && !sys::fs::status(found, status))
    stamp = {status.getLastModificationTime().time_since_epoch().count(),
             status.getSize()};
  File &file = files[found];
  if (std::exchange(file.stamp, stamp) != stamp)
    load(found, file);
  return file.configuration;
}

void Configurations::load(const std::string &path, File &file) {
  // After an error, the last good settings stay.
  Configuration loaded =
      file.configuration ? *file.configuration : Configuration();
  if (!path.empty()) {
    if (Expected<Settings> settings = loadSettings(path))
      loaded.settings = std::move(*settings);
    else
      transport.send(formatShowMessage(MessageType::Error,
                                       toString(settings.takeError())));
  }
  Plugins named{loaded.settings.dialectPlugins, loaded.settings.passPlugins,
                loaded.settings.irdlFiles};
  PluginChoice choice = choosePlugins(getUserPlugins(), named, isTrusted(path));
  if (choice.untrusted == file.allowed && !file.allowed.empty())
    choice = choosePlugins(getUserPlugins(), named, true);
  loaded.plugins = std::move(choice.load);
  if (!file.configuration || loaded != *file.configuration)
    file.configuration = std::make_shared<Configuration>(std::move(loaded));
  if (!choice.untrusted.empty() && choice.untrusted != file.asked) {
    file.asked = std::move(choice.untrusted);
    askForTrust(path, file);
  }
}

Plugins Configurations::getUserPlugins() const {
  Plugins plugins = options.plugins;
  auto addFrom = [&](StringRef key, std::vector<std::string> &paths) {
    const json::Array *array = client.initializationOptions.getArray(key);
    if (!array)
      return;
    for (const json::Value &item : *array)
      if (std::optional<StringRef> name = item.getAsString()) {
        SmallString<128> path = *name;
        if (!folders.empty())
          sys::path::make_absolute(folders.front(), path);
        sys::fs::make_absolute(path);
        paths.emplace_back(path);
      }
  };
  addFrom("dialectPlugins", plugins.dialectLibraries);
  addFrom("passPlugins", plugins.passLibraries);
  addFrom("irdlFiles", plugins.irdlFiles);
  return plugins;
}

/// An editor vouches for its workspace, not for a file opened from elsewhere.
bool Configurations::isTrusted(StringRef settingsPath) const {
  if (options.trustPlugins)
    return true;
  auto holdsSettings = [&](StringRef folder) {
    return !folder.empty() &&
           settingsPath.starts_with((folder.rtrim('/') + "/").str());
  };
  if (auto *listed = client.initializationOptions.getArray("trustPlugins"))
    return any_of(*listed, [&](const json::Value &folder) {
      return holdsSettings(folder.getAsString().value_or(""));
    });
  return client.initializationOptions.getBoolean("trustPlugins") == true &&
         any_of(folders, holdsSettings);
}

void Configurations::askForTrust(const std::string &path, File &file) {
  std::string warning = path +
                        " names plugins, which run code on this "
                        "machine: " +
                        join(file.asked, ", ") + ". ";
  if (!findPath(client.capabilities, "window.showMessage"))
    return transport.send(formatShowMessage(
        MessageType::Warning,
        warning + "They are not loaded. If you trust them, start the server "
                  "with --trust-plugins."));
  static constexpr StringLiteral accept = "Trust and load";
  json::Object question{
      {"type", int(MessageType::Warning)},
      {"message",
       toJsonString("tensor-lsp: " + warning + "Do you trust them?")},
      {"actions", json::Array{json::Object{{"title", "Do not load"}},
                              json::Object{{"title", accept}}}}};
  transport.call("window/showMessageRequest", std::move(question),
                 [this, &file, asked = file.asked](const json::Value &answer) {
                   const json::Object *choice = answer.getAsObject();
                   if (!choice || choice->getString("title") != accept)
                     return;
                   file.allowed = asked;
                   file.stamp.reset();
                   onTrust();
                 });
}

void Configurations::showError(const std::string &message) {
  if (std::exchange(lastError, message) != message)
    transport.send(formatShowMessage(MessageType::Error, message));
}

} // namespace tlsp
