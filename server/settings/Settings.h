// `.tensor-lsp.json`, the same for the editor and the command line.

#ifndef TENSOR_LSP_SERVER_SETTINGS_SETTINGS_H
#define TENSOR_LSP_SERVER_SETTINGS_SETTINGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>

namespace tlsp {

inline constexpr llvm::StringLiteral settingsFileName = ".tensor-lsp.json";
/// How many globs the braces of one `{a,b}` glob may stand for.
inline constexpr size_t maxGlobAlternatives = 1024;

enum class Severity : uint8_t { Error, Warning, Hint };

/// "error", "warning" or "hint".
llvm::StringRef toString(Severity severity);

using RuleNames = std::vector<std::string>;

struct Limits {
  /// For folding a small function; see `getFoldMs`.
  uint64_t foldMilliseconds = 2000;
  /// For a worker process, on top of what the text's size calls for.
  uint64_t memoryMegabytes = 2048;
  uint64_t fileMegabytes = 1024;
  /// Brackets inside brackets.
  uint64_t nesting = 500;
  /// For one printed op, type or preview.
  uint64_t printedMegabytes = 64;
  /// For one run of the user's compiler, and as much again for each megabyte.
  uint64_t compilerMilliseconds = 10000;

  /// The time allowed for a function with this many bytes of text.
  uint32_t getFoldMs(uint64_t bytes) const;
  bool operator==(const Limits &) const = default;
};

/// The user's own `*-opt` program.
struct CompilerCommand {
  /// An absolute path or a name on `PATH`, and its flags. Empty if there is
  /// none.
  std::vector<std::string> words;
  /// Where it runs; empty for our own directory.
  std::string directory;
  /// The repository is trusted, so the flags of its RUN lines may reach it.
  bool takesRunLines = false;

  explicit operator bool() const { return !words.empty(); }
  /// Without its directory.
  llvm::StringRef getName() const;
  /// The program's file; empty if a bare name is not on `PATH`.
  std::string findProgram() const;
  bool operator==(const CompilerCommand &) const = default;
};

struct Settings {
  /// The file they were read from; empty for the defaults.
  std::string path;

  /// The file has an error, and these settings stand in for it. They may select
  /// what it turns off, so nothing is fixed automatically.
  bool hasError = false;
  /// Unset leaves the choice to `hintsByDefault`.
  std::optional<RuleNames> select;
  RuleNames ignore;
  std::map<std::string, Severity, std::less<>> severities;
  /// Editors show hints; `check` turns this off, and shows selected ones only.
  bool hintsByDefault = true;

  /// Globs, from the directory of `path`.
  std::vector<std::string> exclude;
  Limits limits;

  /// Absolute paths. Plugins are code: load them through `choosePlugins`.
  std::vector<std::string> dialectPlugins, passPlugins, irdlFiles;
  /// The file's `compiler`. It is code too, so only `compiler` ever runs.
  std::vector<std::string> namedCompiler;
  CompilerCommand compiler;
  /// Where a build folder with a compiler to offer may be.
  std::vector<std::string> workspaceFolders;

  /// Sets `compiler` to the one that the user gave, or else to the file's if
  /// that is trusted. False if one is left out for want of trust.
  bool chooseCompiler(llvm::StringRef fromUser, bool isTrusted);

  /// Whether a glob matches this file or directory, or a directory above it.
  bool excludes(llvm::StringRef filePath) const;

  bool operator==(const Settings &) const = default;
};

/// The settings file nearest above a file, or in or above a directory; empty if
/// there is none. The file need not exist.
std::string findSettingsFile(llvm::StringRef path);
/// An error starts with the path, and names the key at fault.
llvm::Expected<Settings> loadSettings(llvm::StringRef path,
                                      const RuleNames &known);
llvm::Expected<Settings> parseSettings(llvm::StringRef json,
                                       llvm::StringRef path,
                                       const RuleNames &known);

/// Adds `compiler` to a settings file that lacks it, or makes the file. All
/// else in it stays as it is.
llvm::Error writeCompilerSetting(llvm::StringRef path, llvm::StringRef program,
                                 const RuleNames &known);

/// Every key of the file, those of `limits` as `limits.nesting`.
std::vector<std::string> listSettingsKeys();

/// For `select` and `ignore`: rule names, or `ALL`.
llvm::Expected<RuleNames> parseRuleNames(const RuleNames &names,
                                         const RuleNames &known);

} // namespace tlsp

#endif
