#include "server/cli/Inputs.h"
#include "server/cli/CompilerBatch.h"
#include "server/cli/SourceFile.h"
#include "server/cli/Terminal.h"
#include "server/lint/Rule.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace tlsp::cli {
namespace {

using SharedProfile = std::shared_ptr<const Profile>;

class Finder {
public:
  explicit Finder(const Options &options) : options(options) {}

  void addNamed(StringRef path);

  Inputs inputs;

private:
  void addStream(StringRef path, StringRef name);
  void addFile(StringRef name, const SharedProfile &profile, bool isNamed);
  void walk(StringRef directory);
  bool isWanted(StringRef path) const;
  /// Null if its settings file is wrong.
  SharedProfile getProfile(StringRef path);
  SharedProfile loadProfile(StringRef settingsFile);
  void fail(StringRef name, const std::string &cause);

  const Options &options;
  StringMap<SharedProfile> profiles;
  /// Each file's place in the inputs.
  StringMap<size_t> seen;
};

void Finder::fail(StringRef name, const std::string &cause) {
  printError(name + ": " + cause);
  inputs.unreadable.emplace_back(name, cause);
  ++inputs.failures;
}

SharedProfile Finder::loadProfile(StringRef settingsFile) {
  Settings settings;
  if (!settingsFile.empty()) {
    if (Error error =
            loadSettings(settingsFile, getRuleNames()).moveInto(settings)) {
      printError(toString(std::move(error)));
      if (options.write)
        printNote("nothing is fixed while the settings file has an error");
      return nullptr;
    }
  }
  settings.hintsByDefault = false;
  if (!options.select.empty()) {
    settings.select = options.select;
    settings.ignore.clear();
  }
  append_range(settings.ignore, options.ignore);

  PluginChoice plugins = choosePlugins(
      options.server.plugins,
      {settings.dialectPlugins, settings.passPlugins, settings.irdlFiles},
      options.server.trustPlugins);
  for (const std::string &library : plugins.untrusted)
    printNote(settings.path + " names the plugin " + library +
              ", which was not loaded; pass --trust-plugins to let it run");
  if (!settings.chooseCompiler(options.server.compiler,
                               options.server.trustPlugins))
    printNote(settings.path + " names the compiler " +
              settings.namedCompiler.front() +
              ", which was not run; pass --trust-plugins to let it run");
  settings.workspaceFolders = {makeAbsolute(".")};
  return std::make_shared<Profile>(
      Profile{std::move(settings), std::move(plugins.load)});
}

SharedProfile Finder::getProfile(StringRef path) {
  const std::string &config = options.server.config;
  std::string file =
      config.empty() ? findSettingsFile(makeAbsolute(path)) : config;
  auto [entry, isNew] = profiles.try_emplace(file);
  if (isNew)
    entry->second = loadProfile(file);
  inputs.failures += !entry->second;
  return entry->second;
}

void Finder::addStream(StringRef path, StringRef name) {
  SharedProfile profile = getProfile(path == "-" ? name : ".");
  Expected<std::string> content = readSource(
      path, (profile ? profile->settings.limits : Limits()).fileMegabytes);
  if (!content)
    return fail(name, toString(content.takeError()));
  if (!profile) {
    inputs.refusedText += *content;
    return;
  }
  uint64_t size = content->size();
  inputs.files.push_back({name.str(), "", std::move(*content), size, profile});
}

void Finder::addFile(StringRef name, const SharedProfile &profile,
                     bool isNamed) {
  SmallString<256> path;
  fs::file_status status;
  std::error_code code = fs::real_path(name, path);
  if (code || (code = fs::status(path, status)))
    return fail(name, code.message());
  if (!fs::is_regular_file(status))
    return;
  auto [entry, isNew] = seen.try_emplace(path, inputs.files.size());
  if (isNew)
    inputs.files.push_back(
        {name.str(), std::string(path), "", status.getSize(), profile, false});
  inputs.files[entry->second].isNamed |= isNamed;
}

bool Finder::isWanted(StringRef path) const {
  // Only `check` has a use for bytecode that nobody named.
  return path.ends_with_insensitive(".mlir") ||
         (path.ends_with_insensitive(".mlirbc") &&
          options.command == Command::Check);
}

void Finder::walk(StringRef directory) {
  SharedProfile profile = getProfile(directory);
  if (!profile)
    return;
  std::vector<std::pair<std::string, bool>> entries;
  std::error_code code;
  // A link to a directory is not followed: it may loop, or leave the tree.
  for (fs::directory_iterator entry(directory, code, /*follow_symlinks=*/false);
       !code && entry != fs::directory_iterator(); entry.increment(code)) {
    StringRef path = sys::path::remove_leading_dotslash(entry->path());
    bool isDirectory = entry->type() == fs::file_type::directory_file;
    if (!sys::path::filename(path).starts_with(".") &&
        (isDirectory || isWanted(path)) &&
        !profile->settings.excludes(makeAbsolute(path)))
      entries.emplace_back(path, isDirectory);
  }
  if (code)
    fail(directory, code.message());
  sort(entries);
  for (const auto &[path, isDirectory] : entries)
    isDirectory ? walk(path) : addFile(path, profile, /*isNamed=*/false);
}

void Finder::addNamed(StringRef path) {
  if (path == "-")
    return addStream(path, options.stdinFilename.empty()
                               ? "<stdin>"
                               : options.stdinFilename);
  fs::file_status status;
  if (std::error_code code = fs::status(path, status))
    return fail(path, code.message());
  if (fs::is_directory(status))
    return walk(path);
  // A file without links is open but has no name, as a here-document is.
  if (!fs::is_regular_file(status) || status.getLinkCount() == 0)
    return addStream(path, path);
  SharedProfile profile = getProfile(path);
  if (profile &&
      !(options.forceExclude && profile->settings.excludes(makeAbsolute(path))))
    addFile(path, profile, /*isNamed=*/true);
}

} // namespace

std::vector<const Input *> Inputs::getAll() const {
  auto pointers = make_pointer_range(files);
  return {pointers.begin(), pointers.end()};
}

Inputs findInputs(const Options &options) {
  Finder finder(options);
  for (const std::string &path : options.paths)
    finder.addNamed(path);
  if (finder.inputs.files.empty() && !finder.inputs.failures)
    printNote("found no MLIR files");
  if (options.command == Command::Check ||
      options.command == Command::Canonicalize)
    askCompilersAhead(finder.inputs, options);
  return std::move(finder.inputs);
}

} // namespace tlsp::cli
