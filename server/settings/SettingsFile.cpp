#include "server/settings/Nearest.h"
#include "server/settings/Settings.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <nlohmann/json.hpp>

using namespace llvm;

namespace tlsp {
namespace {

using Json = nlohmann::json;
using Strings = std::vector<std::string>;

struct Reading : Settings {
  const RuleNames &known;
};

Error within(StringRef place, Error error) {
  return createStringError(place + ": " + llvm::toString(std::move(error)));
}

/// Reads each member of an object by the entry of `table` with its name.
template <typename Entry>
Error readObject(const Json &object, const std::map<StringRef, Entry> &table,
                 function_ref<Error(const Entry &, const Json &)> read) {
  if (!object.is_object())
    return createStringError("expected an object");
  for (const auto &[key, value] : object.items()) {
    auto entry = table.find(key);
    if (entry == table.end())
      return createUnknownNameError("key", key, make_first_range(table));
    if (Error error = read(entry->second, value))
      return within(key, std::move(error));
  }
  return Error::success();
}

Error readStrings(const Json &value, Strings &strings) {
  if (!value.is_array() ||
      !all_of(value, [](const Json &item) { return item.is_string(); }))
    return createStringError("expected an array of strings");
  strings = value.get<Strings>();
  return Error::success();
}

Error readRules(const Json &value, const RuleNames &known, RuleNames &named) {
  Strings names;
  if (Error error = readStrings(value, names))
    return error;
  return parseRuleNames(names, known).moveInto(named);
}

Error readSeverities(const Json &value, Reading &settings) {
  if (!value.is_object())
    return createStringError("expected an object");
  for (const auto &[name, word] : value.items()) {
    if (!is_contained(settings.known, name))
      return createUnknownNameError("rule", name, settings.known);
    for (auto severity : {Severity::Error, Severity::Warning, Severity::Hint})
      if (word == toString(severity).str())
        settings.severities[name] = severity;
    if (!settings.severities.contains(name))
      return createStringError(name +
                               R"(: expected "error", "warning" or "hint")");
  }
  return Error::success();
}

Error readGlobs(const Json &value, Reading &settings) {
  if (Error error = readStrings(value, settings.exclude))
    return error;
  for (StringRef glob : settings.exclude)
    if (Error error =
            GlobPattern::create(glob, maxGlobAlternatives).takeError())
      return within(glob, std::move(error));
  return Error::success();
}

void resolve(std::string &path, const Settings &settings) {
  SmallString<256> directory = sys::path::parent_path(settings.path);
  (void)sys::fs::make_absolute(directory);
  SmallString<256> absolute(path);
  sys::path::make_absolute(directory, absolute);
  sys::path::remove_dots(absolute);
  path = absolute.str();
}

template <Strings Settings::*paths>
Error readPaths(const Json &value, Reading &settings) {
  if (Error error = readStrings(value, settings.*paths))
    return error;
  for (std::string &path : settings.*paths)
    resolve(path, settings);
  return Error::success();
}

Error readCompiler(const Json &value, Reading &settings) {
  Strings &words = settings.namedCompiler;
  if (errorToBool(readStrings(value.is_string() ? Json::array({value}) : value,
                              words)) ||
      words.empty() || words.front().empty())
    return createStringError(R"(expected ["PROGRAM", "FLAG"...])");
  if (StringRef(words.front()).contains('/'))
    resolve(words.front(), settings);
  return Error::success();
}

using Limit = uint64_t Limits::*;
const std::map<StringRef, Limit> limitKeys = {
    {"foldMilliseconds", &Limits::foldMilliseconds},
    {"memoryMegabytes", &Limits::memoryMegabytes},
    {"fileMegabytes", &Limits::fileMegabytes},
    {"nesting", &Limits::nesting},
    {"printedMegabytes", &Limits::printedMegabytes},
    {"compilerMilliseconds", &Limits::compilerMilliseconds},
};

Error readLimits(const Json &object, Reading &settings) {
  auto read = [&](Limit limit, const Json &value) -> Error {
    constexpr uint64_t maximum = 10'000'000;
    if (!value.is_number_unsigned() || value == 0 || value > maximum)
      return createStringError("expected a whole number from 1 to " +
                               Twine(maximum));
    settings.limits.*limit = value.get<uint64_t>();
    return Error::success();
  };
  return readObject<Limit>(object, limitKeys, read);
}

using Reader = Error (*)(const Json &, Reading &);
const std::map<StringRef, Reader> keys = {
    {"$schema",
     [](const Json &, Reading &) -> Error { return Error::success(); }},
    {"select",
     [](const Json &value, Reading &settings) {
       return readRules(value, settings.known, settings.select.emplace());
     }},
    {"ignore",
     [](const Json &value, Reading &settings) {
       return readRules(value, settings.known, settings.ignore);
     }},
    {"severity", readSeverities},
    {"exclude", readGlobs},
    {"limits", readLimits},
    {"compiler", readCompiler},
    {"dialectPlugins", readPaths<&Settings::dialectPlugins>},
    {"passPlugins", readPaths<&Settings::passPlugins>},
    {"irdlFiles", readPaths<&Settings::irdlFiles>},
};

Expected<Json> parseJson(StringRef text) {
  // Only the library's exception says where the text goes wrong.
  try {
    return Json::parse(text, /*cb=*/nullptr, /*allow_exceptions=*/true,
                       /*ignore_comments=*/true);
  } catch (const Json::exception &exception) {
    return createStringError(StringRef(exception.what()).split("] ").second);
  }
}

} // namespace

std::vector<std::string> listSettingsKeys() {
  Strings names;
  for (StringRef key : make_first_range(keys))
    names.push_back(key.str());
  for (StringRef key : make_first_range(limitKeys))
    names.push_back("limits." + key.str());
  return names;
}

Expected<Settings> parseSettings(StringRef json, StringRef path,
                                 const RuleNames &known) {
  Expected<Json> root = parseJson(json);
  if (!root)
    return within(path, root.takeError());
  Reading settings{{.path = path.str()}, known};
  auto read = [&](Reader reader, const Json &value) {
    return reader(value, settings);
  };
  if (Error error = readObject<Reader>(*root, keys, read))
    return within(path, std::move(error));
  return Settings(std::move(settings));
}

Error writeCompilerSetting(StringRef path, StringRef program,
                           const RuleNames &known) {
  std::string text = "{\n}\n";
  SmallString<256> target = path;
  if (sys::fs::exists(path)) {
    auto buffer = MemoryBuffer::getFile(path);
    if (!buffer || sys::fs::real_path(path, target))
      return createStringError("cannot read " + path);
    text = (*buffer)->getBuffer();
  }
  Expected<Settings> old = parseSettings(text, path, known);
  if (!old)
    return old.takeError();
  if (!old->namedCompiler.empty())
    return createStringError(path + " names a compiler already");
  // A path within the repository holds for everyone who clones it.
  std::string written = program.str();
  if (program.consume_front((sys::path::parent_path(path) + "/").str()))
    written = (program.contains('/') ? "" : "./") + program.str();
  std::string entry = (StringRef(text).contains("\r\n") ? "\r\n" : "\n") +
                      ("  \"compiler\": " +
                       Json::array({written}).dump(
                           -1, ' ', false, Json::error_handler_t::replace));
  // The first brace may stand in a comment, and the object may be empty.
  for (size_t at = 0; (at = text.find('{', at) + 1);)
    for (const char *comma : {"", ","}) {
      std::string edited = std::string(text).insert(at, entry + comma);
      auto read = expectedToOptional(parseSettings(edited, path, known));
      if (read && !read->namedCompiler.empty())
        return writeToOutput(target, [&](raw_ostream &out) {
          out << edited;
          return Error::success();
        });
    }
  return createStringError("found no place for the compiler in " + path);
}

Expected<Settings> loadSettings(StringRef path, const RuleNames &known) {
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return within(path, errorCodeToError(buffer.getError()));
  return parseSettings((*buffer)->getBuffer(), path, known);
}

} // namespace tlsp
