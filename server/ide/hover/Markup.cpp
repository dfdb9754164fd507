#include "server/ide/hover/Markup.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::StringRef;

static std::string makeFence(StringRef text, size_t minSize) {
  size_t run = 0;
  for (char c : text) {
    run = c == '`' ? run + 1 : 0;
    minSize = std::max(minSize, run + 1);
  }
  return std::string(minSize, '`');
}

std::string Markup::code(StringRef text) const {
  std::string line = text.str();
  std::replace_if(line.begin(), line.end(), isLineBreak, ' ');
  if (!isMarkdown || line.empty())
    return line;
  std::string fence = makeFence(text, 1);
  const char *padding = fence.size() > 1 ? " " : "";
  return fence + padding + line + padding + fence;
}

std::string Markup::block(StringRef text, StringRef language) const {
  if (!isMarkdown)
    return text.rtrim().str();
  std::string fence = makeFence(text, 3);
  return (fence + language + "\n" + text.rtrim() + "\n" + fence).str();
}

std::string Markup::sentence(StringRef text) const {
  std::vector<std::string> words;
  for (StringRef word : llvm::split(text, ' ')) {
    StringRef stem = word.rtrim(",:;");
    bool isProse = llvm::all_of(
        stem, [](char c) { return llvm::isAlnum(c) || c == '\'' || c == '-'; });
    words.push_back(isProse ? word.str()
                            : code(stem) + word.substr(stem.size()).str());
  }
  return llvm::join(words, " ");
}

std::string Markup::bold(const std::string &text) const {
  return isMarkdown ? "**" + text + "**" : text;
}

std::string Markup::convert(StringRef markdown) const {
  if (isMarkdown)
    return markdown.str();
  std::string plain;
  for (StringRef part : llvm::split(markdown, "**"))
    llvm::copy_if(part, std::back_inserter(plain),
                  [](char c) { return c != '`'; });
  return plain;
}
