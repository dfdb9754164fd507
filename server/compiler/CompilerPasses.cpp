#include "server/compiler/CompilerPasses.h"
#include "server/compiler/CompilerProcess.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace tlsp {

std::vector<CompilerOption> listCompilerOptions(const Settings &settings) {
  // `--help` indents an option by 2, a pass by 6 and an option of that by 8.
  constexpr size_t optionIndent = 2, passIndent = 6;
  std::string help =
      expectedToOptional(runCompiler(settings, {"--help-hidden"}, ""))
          .value_or(CompilerExit())
          .output;
  std::vector<CompilerOption> options;
  for (StringRef line : split(help, '\n')) {
    size_t indent = line.find_first_not_of(' ');
    if ((indent != optionIndent && indent != passIndent) || line[indent] != '-')
      continue;
    line = line.ltrim(" -");
    StringRef name = line.substr(0, line.find_first_of(" =["));
    options.push_back({name.str(), line.substr(name.size()).ltrim(" -").str(),
                       indent == passIndent});
  }
  return options;
}

bool mayReachOutside(StringRef name) {
  static const Regex outside(
      "(^|[-_.])(files?|filenames?|paths?|dirs?|directory|folder|plugins?|cmd|"
      "command|exec|shell|dump|log|logs|reproducer|snapshot|libs?|library|"
      "libraries|toolkit|linker|toolchain|serialize|binary|bytecode|debugger|"
      "jit|sparsifier)([-_.]|$)|^(o|load|output|out)$|^(load|export)-.*(pass|"
      "dialect)|(import|export|generate-splat)-parameter|-actions-to$|"
      "(substitute|preprocess)-executable|gpu-lower-to-[a-z]+-pipeline|"
      "reduction-(tree|pass)|pdl-patterns|save-temps|remark-format|"
      "ptxas|link-module$");
  return outside.match(name);
}

static Error refuse(StringRef name) {
  return createStringError("a preview never passes '" + name +
                           "' to the compiler, as it may read or write files "
                           "or run code");
}

/// Pipelines nest in options, so each word counts, wherever it stands.
static Error refuseWords(StringRef text) {
  auto isInWord = [](char c) {
    return isAlnum(c) || StringRef("-_.").contains(c);
  };
  while (!(text = text.drop_until(isInWord)).empty()) {
    StringRef word = text.take_while(isInWord);
    text = text.drop_front(word.size());
    // An op's name, such as `hal.executable`, only nests passes.
    if (!(word.contains('.') && text.starts_with("(")) &&
        mayReachOutside(word.ltrim('-')))
      return refuse(word);
  }
  return Error::success();
}

/// A transform script can run any pass by its name.
static Error refuseScripts(StringRef chunk) {
  bool isInOp = false, runsPasses = false;
  std::string strings;
  Lexer lexer(chunk);
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;) {
    std::string word = token.kind == TokenKind::String ? unquote(token.text)
                                                       : token.text.str();
    if (token.kind == TokenKind::String)
      strings += word + " ";
    if (StringRef(word).ends_with("apply_registered_pass"))
      isInOp = runsPasses = true;
    else if (word == "->")
      isInOp = false;
    else if (isInOp && token.kind == TokenKind::Attribute)
      return refuse(word);
    else if (isInOp && token.kind != TokenKind::Value)
      if (Error error = refuseWords(word))
        return error;
  }
  // It can make any string the name or an option of a pass as it runs.
  return runsPasses ? refuseWords(strings) : Error::success();
}

Error refuseOutsideFlags(const Settings &settings, const CompilerFlags &flags,
                         ArrayRef<std::string> chunks) {
  static const Regex outsideHelp(
      "file|path|director|plugin|librar|write|load|dump|execute|command",
      Regex::IgnoreCase);
  std::vector<CompilerOption> options = listCompilerOptions(settings);
  for (StringRef flag : flags) {
    StringRef name = flag.ltrim('-').split('=').first;
    if (is_contained({"split-input-file", "output-split-marker",
                      "verify-diagnostics", "verify-roundtrip"},
                     name))
      continue;
    // A path, one of lit's substitutions, or a file of more flags.
    if (!flag.starts_with("-") ||
        flag.find_first_of("/%~\\") != StringRef::npos)
      return refuse(flag);
    if (Error error = refuseWords(flag))
      return error;
    auto option =
        find_if(options, [&](auto &each) { return each.name == name; });
    if (option == options.end())
      return createStringError(settings.compiler.getName() +
                               " has no pass or option '" + name + "'");
    if (!option->isPass && name != "pass-pipeline" &&
        outsideHelp.match(option->help))
      return refuse(name);
  }
  for (StringRef chunk : chunks)
    if (Error error = refuseScripts(chunk))
      return error;
  return Error::success();
}

} // namespace tlsp
