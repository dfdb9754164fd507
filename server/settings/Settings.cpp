#include "server/settings/Settings.h"
#include "server/settings/Nearest.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace tlsp {

uint32_t Limits::getFoldMs(uint64_t bytes) const {
  constexpr uint64_t bytesPerShare = 256 * 1024;
  return std::min<uint64_t>(
      foldMilliseconds + foldMilliseconds * bytes / bytesPerShare, INT32_MAX);
}

llvm::StringRef toString(Severity severity) {
  static constexpr llvm::StringLiteral words[] = {"error", "warning", "hint"};
  return words[static_cast<int>(severity)];
}

static SmallString<256> getAbsolute(StringRef path) {
  SmallString<256> absolute = path;
  (void)sys::fs::make_absolute(absolute);
  sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return absolute;
}

StringRef CompilerCommand::getName() const {
  return sys::path::filename(words.front());
}

std::string CompilerCommand::findProgram() const {
  ErrorOr<std::string> found = sys::findProgramByName(words.front());
  return found ? std::string(getAbsolute(*found)) : "";
}

bool Settings::chooseCompiler(StringRef fromUser, bool isTrusted) {
  compiler = {.takesRunLines = isTrusted};
  if (!fromUser.empty()) {
    compiler.words = {fromUser.str()};
  } else if (isTrusted && !namedCompiler.empty()) {
    compiler.words = namedCompiler;
    compiler.directory = sys::path::parent_path(getAbsolute(path));
  }
  return compiler || namedCompiler.empty();
}

static bool matches(StringRef glob, StringRef path) {
  std::optional pattern =
      expectedToOptional(GlobPattern::create(glob, maxGlobAlternatives));
  return pattern && pattern->match(path);
}

static bool matchesEntry(StringRef glob, StringRef relativePath) {
  glob = glob.rtrim('/');
  if (!glob.contains('/'))
    return matches(glob, sys::path::filename(relativePath));
  glob.consume_front("./");
  glob.consume_front("/");
  // `**/` also stands for no directory at all.
  return matches(glob, relativePath) ||
         matches(join(split(glob, "**/"), ""), relativePath);
}

bool Settings::excludes(StringRef filePath) const {
  if (exclude.empty())
    return false;
  SmallString<256> root = getAbsolute(sys::path::parent_path(path));
  if (!root.ends_with("/"))
    root += '/';
  SmallString<256> absolute = getAbsolute(filePath);
  StringRef entry = absolute;
  if (!entry.consume_front(root))
    return false;
  for (; !entry.empty(); entry = sys::path::parent_path(entry))
    if (any_of(exclude,
               [&](StringRef glob) { return matchesEntry(glob, entry); }))
      return true;
  return false;
}

std::string findSettingsFile(StringRef path) {
  SmallString<256> absolute = getAbsolute(path);
  for (StringRef directory = absolute; !directory.empty();
       directory = sys::path::parent_path(directory)) {
    SmallString<256> candidate = directory;
    sys::path::append(candidate, settingsFileName);
    if (sys::fs::is_regular_file(candidate))
      return std::string(candidate);
  }
  return "";
}

Expected<RuleNames> parseRuleNames(const RuleNames &names,
                                   const RuleNames &known) {
  for (const std::string &name : names)
    if (name != "ALL" && !is_contained(known, name))
      return createUnknownNameError("rule", name, known);
  return is_contained(names, "ALL") ? known : names;
}

} // namespace tlsp
