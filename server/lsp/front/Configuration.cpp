#include "server/lsp/front/Configuration.h"
#include "server/lint/Rule.h"
#include "server/lsp/protocol/Transport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tlsp {

static Stamp readStamp(StringRef path) {
  sys::fs::file_status status;
  if (path.empty() || sys::fs::status(path, status))
    return {};
  return {status.getLastModificationTime().time_since_epoch().count(),
          status.getSize()};
}

Configurations::Configurations(const ServerOptions &options,
                               const Client &client, Transport &transport,
                               std::function<void()> onTrust)
    : options(options), client(client), transport(transport),
      onTrust(std::move(onTrust)) {}

std::string Configurations::findSettings(StringRef path) const {
  return options.config.empty() && !path.empty() ? findSettingsFile(path)
                                                 : options.config;
}

std::shared_ptr<const Configuration> Configurations::get(StringRef path) {
  if (path.empty() && !folders.empty())
    path = folders.front();
  std::string found = findSettings(path);
  bool isVouchedFor = found == options.config && isTrusted((path + "/").str());

  Stamp stamp = readStamp(found);
  File &file = files[{found, isVouchedFor}];
  if (std::exchange(file.stamp, stamp) != stamp)
    load(found, file, isVouchedFor);

  const auto &[settings, plugins, loadedStamps] = *file.configuration;
  std::vector<Stamp> stamps;
  for (const std::string &each :
       concat<const std::string>(plugins.dialectLibraries,
                                 plugins.passLibraries, plugins.irdlFiles)) {
    watch(each);
    stamps.push_back(readStamp(each));
  }
  if (settings.compiler) {
    std::string program = settings.compiler.findProgram();
    watch(program);
    stamps.push_back(readStamp(program));
  }
  if (stamps != loadedStamps) {
    lastError.clear();
    file.configuration = std::make_shared<Configuration>(
        Configuration{settings, plugins, stamps});
  }
  return file.configuration;
}

void Configurations::watch(StringRef path) {
  constexpr StringLiteral method = "workspace/didChangeWatchedFiles";
  if (!client.supports("workspace.didChangeWatchedFiles.dynamicRegistration") ||
      path.empty() || !watched.insert(path).second)
    return;
  std::string name = sys::path::filename(path).str();
  std::replace_if(
      name.begin(), name.end(),
      [](char c) { return StringRef("*[]{}\\").contains(c); }, '?');
  json::Array watchers{
      json::Object{{"globPattern", toJsonString("**/" + name)}}};
  // A plain glob reaches only into the workspace's folders.
  // VS Code takes `folder/../other` for a part of `folder`.
  SmallString<128> parent = sys::path::parent_path(path);
  sys::path::remove_dots(parent, /*remove_dot_dot=*/true);
  std::string directory = toFileUri(parent);
  if (!directory.empty() &&
      client.supports("workspace.didChangeWatchedFiles.relativePatternSupport"))
    watchers.push_back(json::Object{
        {"globPattern", json::Object{{"baseUri", directory},
                                     {"pattern", toJsonString(name)}}}});
  json::Object registration{
      {"id", "watch-" + utostr(watched.size())},
      {"method", method},
      {"registerOptions", json::Object{{"watchers", std::move(watchers)}}}};
  transport.call(
      "client/registerCapability",
      json::Object{{"registrations", json::Array{std::move(registration)}}});
  // A change shows where a link leads.
  SmallString<128> real;
  if (path.starts_with("/") && !sys::fs::real_path(path, real))
    watch(real);
}

void Configurations::load(const std::string &path, File &file,
                          bool isVouchedFor) {
  // After an error, the last good settings stay.
  Configuration loaded =
      file.configuration ? *file.configuration : Configuration();
  if (!path.empty()) {
    if (Error error =
            loadSettings(path, getRuleNames()).moveInto(loaded.settings)) {
      loaded.settings.hasError = true;
      // A notification shows only its first words until it is unfolded.
      std::string message = toString(std::move(error));
      StringRef cause = message;
      cause.consume_front(path + ": ");
      transport.send(formatShowMessage(
          MessageType::Error,
          (cause + " (in " + path +
           "). Until it is mended, nothing is fixed automatically")
              .str()));
    }
  }
  Plugins named{loaded.settings.dialectPlugins, loaded.settings.passPlugins,
                loaded.settings.irdlFiles};
  Settings &settings = loaded.settings;
  auto choose = [&](bool trusts) {
    PluginChoice choice = choosePlugins(getUserPlugins(), named, trusts);
    bool isAdopted = settings.namedCompiler == std::vector{file.adopted};
    if (!settings.chooseCompiler(options.compiler.empty() && isAdopted
                                     ? file.adopted
                                     : options.compiler,
                                 trusts))
      choice.untrusted.push_back(join(settings.namedCompiler, " "));
    return choice;
  };
  PluginChoice choice = choose(isTrusted(path));
  if (choice.untrusted == file.allowed && !file.allowed.empty())
    choice = choose(true);
  if (path == options.config)
    settings.compiler.takesRunLines = isVouchedFor;
  settings.workspaceFolders = folders;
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
  bool hasCompiler = !file.configuration->settings.namedCompiler.empty();
  std::string warning =
      std::string("the settings name ") +
      (hasCompiler ? "programs" : "plugins") +
      ", which run code on this machine: " + join(file.asked, ", ") + " (in " +
      path + "). ";
  if (!findPath(client.capabilities, "window.showMessage"))
    return transport.send(formatShowMessage(
        MessageType::Warning,
        warning + "They are not loaded. If you trust them, start the server "
                  "with --trust-plugins."));
  static constexpr StringLiteral accept = "Trust and load";
  json::Object question{
      {"type", int(MessageType::Warning)},
      {"message",
       toInertString("tensor-lsp: " + warning + "Do you trust them?")},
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

Error Configurations::adoptCompiler(StringRef path, StringRef program) {
  std::string found = findSettings(path);
  if (found.empty()) {
    auto folder = find_if(folders, [&](StringRef each) {
      return path.starts_with((each.rtrim('/') + "/").str());
    });
    StringRef root = folder == folders.end() ? sys::path::parent_path(path)
                                             : StringRef(*folder);
    if (root.empty())
      return createStringError(
          "save this file first, as the setting goes into " + settingsFileName +
          " above it");
    found = (root + "/" + settingsFileName).str();
  }
  if (Error error = writeCompilerSetting(found, program, getRuleNames()))
    return error;
  for (bool isVouchedFor : {false, true}) {
    File &file = files[{found, isVouchedFor}];
    file.adopted = program;
    file.stamp.reset();
  }
  onTrust();
  return Error::success();
}

void Configurations::showError(const std::string &message) {
  if (std::exchange(lastError, message) != message)
    transport.send(formatShowMessage(MessageType::Error, message));
}

} // namespace tlsp
