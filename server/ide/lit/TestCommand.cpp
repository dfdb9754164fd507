#include "server/ide/lit/TestCommand.h"
#include "server/ide/preview/Pipeline.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::createStringError;
using llvm::FileCheckRequest;
using llvm::StringRef;

static llvm::Error refuse(const llvm::Twine &what) {
  return createStringError("the RUN line has '" + what + "'");
}

/// The words of each command of a pipe.
static llvm::Expected<std::vector<std::vector<std::string>>>
splitPipe(StringRef command) {
  std::vector<std::vector<std::string>> stages;
  size_t begin = 0;
  char quote = 0;
  for (auto [at, c] : llvm::enumerate(command)) {
    StringRef rest = command.substr(at);
    // A shell makes two words of `a{b,c}`.
    bool expands =
        c == '{' && rest.split(' ').first.split('}').first.contains(',');
    if (c == '\\' || (c == '%' && rest.take_front(3).rtrim(" |") != "%s") ||
        (quote != '\'' && StringRef("$`").contains(c)) ||
        (!quote && (expands || StringRef("&;>*?(").contains(c))))
      return refuse(
          command.slice(command.rfind(' ', at) + 1, command.find(' ', at)));
    if (quote ? c == quote : c == '"' || c == '\'')
      quote ^= c;
    if (c == '|' && !quote)
      stages.push_back(
          splitWords(command.slice(std::exchange(begin, at + 1), at)));
  }
  stages.push_back(splitWords(command.substr(begin)));
  if (quote || llvm::any_of(stages, [](auto &words) { return words.empty(); }))
    return refuse(quote ? StringRef(&quote, 1) : "|");
  return stages;
}

static llvm::Error readOpt(ArrayRef<std::string> words, TestCommand &command) {
  if (!StringRef(words[0]).contains("opt"))
    return createStringError("the RUN line runs " + words[0]);
  bool isFirst = command.tools.empty(), readsFile = false;
  OptCommand &tool = command.tools.emplace_back(OptCommand{words[0]});
  for (size_t index = 1; index < words.size(); ++index) {
    StringRef word = words[index];
    bool hasNext = index + 1 < words.size();
    if (word == "%s" && isFirst && !readsFile)
      readsFile = true;
    else if (word == "-o" && hasNext && words[index + 1] == "-")
      ++index;
    else if (word.ltrim('-') == "pass-pipeline" && hasNext)
      tool.flags.push_back(word.str() + "=" + words[++index]);
    else if (word == (isFirst ? "<" : "-") || word == "-o=-")
      continue;
    else if (word.starts_with("-") && word.ltrim('-').split('=').first != "o")
      tool.flags.push_back(word.str());
    else
      return refuse(word);
  }
  if (readsFile != isFirst)
    return createStringError(words[0] + " does not read this file");
  return llvm::Error::success();
}

static llvm::Error readFileCheck(ArrayRef<std::string> words,
                                 TestCommand &command) {
  static constexpr std::pair<StringRef, bool FileCheckRequest::*> switches[] = {
      {"allow-empty", &FileCheckRequest::AllowEmptyInput},
      {"allow-unused-prefixes", &FileCheckRequest::AllowUnusedPrefixes},
      {"allow-deprecated-dag-overlap",
       &FileCheckRequest::AllowDeprecatedDagOverlap},
      {"enable-var-scope", &FileCheckRequest::EnableVarScope},
      {"ignore-case", &FileCheckRequest::IgnoreCase},
      {"match-full-lines", &FileCheckRequest::MatchFullLines},
      {"strict-whitespace", &FileCheckRequest::NoCanonicalizeWhiteSpace}};
  if (llvm::count(words, "%s") != 1)
    return createStringError("FileCheck does not read this file");
  for (size_t index = 1; index < words.size(); ++index) {
    StringRef word = words[index];
    auto [name, value] = word.ltrim('-').split('=');
    auto takeValue = [&, value = value]() -> StringRef {
      return word.contains('=') || index + 1 == words.size() ? value
                                                             : words[++index];
    };
    auto addEach = [&](std::vector<std::string> &list) {
      for (StringRef item : llvm::split(takeValue(), ','))
        list.push_back(item.str());
    };
    auto *found = llvm::find_if(
        switches, [name = name](auto &entry) { return entry.first == name; });
    if (!word.starts_with("-") && word != "%s")
      return refuse(word);
    if (found != std::end(switches))
      command.switches.*found->second = meansOn(value);
    else if (name == "check-prefix")
      command.prefixes.push_back(takeValue().str());
    else if (name == "check-prefixes")
      addEach(command.prefixes);
    else if (name == "comment-prefixes")
      addEach(command.commentPrefixes);
    else if (name == "implicit-check-not")
      command.excluded.push_back(takeValue().str());
    else if (word.starts_with("-D") && word.contains('='))
      command.definitions.push_back(word.drop_front(2).str());
    else if (name.starts_with("dump-input"))
      takeValue();
    else if (word != "%s" && name != "v" && name != "vv")
      return refuse(word);
  }
  return llvm::Error::success();
}

llvm::Expected<TestCommand> TestCommand::read(StringRef text) {
  auto stages = splitPipe(text);
  if (!stages)
    return stages.takeError();
  if (stages->size() < 2 ||
      !StringRef(stages->back()[0]).ends_with("FileCheck"))
    return createStringError("the RUN line is no pipe into FileCheck");
  TestCommand command;
  for (ArrayRef<std::string> words : ArrayRef(*stages).drop_back())
    if (llvm::Error error = readOpt(words, command))
      return error;
  if (llvm::Error error = readFileCheck(stages->back(), command))
    return error;
  return command;
}

FileCheckRequest TestCommand::getRequest() const {
  FileCheckRequest request = switches;
  llvm::append_range(request.CheckPrefixes, prefixes);
  llvm::append_range(request.CommentPrefixes, commentPrefixes);
  llvm::append_range(request.ImplicitCheckNot, excluded);
  llvm::append_range(request.GlobalDefines, definitions);
  return request;
}
