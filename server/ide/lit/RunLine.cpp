#include "server/ide/lit/RunLine.h"
#include "server/ide/preview/CompilerPipeline.h"
#include "server/ide/preview/Pipeline.h"
#include "server/lint/Linter.h"
#include "server/model/Document.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;

std::string RunLine::getPipeline() const {
  std::string pipeline;
  for (const std::string &flag : passFlags) {
    pipeline += pipeline.empty() ? "" : " ";
    for (char c : flag) {
      if (StringRef(" \t\"'\\").contains(c))
        pipeline += '\\';
      pipeline += c;
    }
  }
  return pipeline;
}

std::string RunLine::getCompilerFlags() const {
  std::string flags = getPipeline();
  for (StringRef flag :
       {"allow-unregistered-dialect", "mlir-print-local-scope"})
    if (llvm::is_contained(otherFlags, flag))
      flags += " --" + flag.str();
  return flags;
}

static void readOptCommand(ArrayRef<std::string> words, bool isForCompiler,
                           RunLine &line) {
  for (std::string &flag : findFlags(words)) {
    if (isForCompiler ? !isHarnessFlag(flag) : namesPass(flag))
      line.passFlags.push_back(std::move(flag));
    else
      line.otherFlags.push_back(StringRef(flag).ltrim('-').str());
  }
}

static std::string readCheckPrefix(ArrayRef<std::string> words) {
  for (auto [index, word] : llvm::enumerate(words)) {
    auto [flag, value] = StringRef(word).ltrim('-').split('=');
    if (!flag.starts_with("check-prefix"))
      continue;
    if (value.empty() && index + 1 < words.size())
      value = words[index + 1];
    // Of several, the last is the one that other RUN lines do not share.
    return value.substr(value.rfind(',') + 1).str();
  }
  return "CHECK";
}

/// Reads the opt tools at the head of a shell pipe, and a FileCheck behind
/// them.
static void readCommand(StringRef command, bool isForCompiler, RunLine &line) {
  std::vector<std::string> all = splitWords(command);
  for (ArrayRef<std::string> rest = all; !rest.empty();) {
    ArrayRef<std::string> words =
        rest.take_until([](StringRef word) { return word == "|"; });
    rest = rest.drop_front(std::min(words.size() + 1, rest.size()));
    StringRef program = words.empty() ? "" : StringRef(words.front());
    if (program.ends_with("FileCheck") && words.begin() != all.data())
      line.checkPrefix = readCheckPrefix(words);
    if (!program.ends_with("opt"))
      return;
    readOptCommand(words.drop_front(), isForCompiler, line);
  }
}

/// Behind such a line, lit reads no more.
static bool hasEndLine(StringRef text) {
  return llvm::any_of(llvm::split(text, '\n'), [](StringRef line) {
    return line.rtrim().ends_with("END.");
  });
}

std::vector<RunLine> tlsp::readRunLines(const Linter &linter) {
  std::vector<RunLine> lines;
  std::string command;
  Range first;
  Offset done = 0;
  StringRef file = linter.document.getText();
  for (Range range : linter.getRunLines()) {
    if (hasEndLine(file.slice(std::exchange(done, range.end), range.begin)))
      break;
    StringRef text = range.in(file).trim();
    if (command.empty())
      first = range;
    bool continues = text.consume_back("\\");
    command += text.str() + " ";
    if (continues)
      continue;
    RunLine line{.range = first, .command = command};
    readCommand(std::exchange(command, ""), takesRunLines(linter), line);
    if (!line.passFlags.empty() || line.runsFileCheck())
      lines.push_back(std::move(line));
  }
  return lines;
}
