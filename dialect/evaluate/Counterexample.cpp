#include "dialect/evaluate/Counterexample.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

static std::string describe(const tlsp::Counterexample &example,
                            function_ref<std::string(size_t)> nameInput,
                            const std::string &result) {
  constexpr size_t maxInputs = 6;
  std::vector<std::string> given;
  if (example.vscale)
    given.push_back(llvm::formatv("vscale = {0}", example.vscale));
  for (auto [i, input] : llvm::enumerate(example.inputs))
    given.push_back(nameInput(i) + " = " + input.text);
  if (given.size() > maxInputs) {
    given[maxInputs - 1] =
        llvm::formatv("{0} more", given.size() - maxInputs + 1);
    given.resize(maxInputs);
  }
  std::string text;
  for (auto [i, each] : llvm::enumerate(given))
    text += (!i ? "with " : i + 1 == given.size() ? " and " : ", ") + each;
  text += given.empty() ? "" : ", ";
  text += example.part;
  if (example.part.empty() || example.part.ends_with(" of"))
    text += (example.part.empty() ? "" : " ") + result;
  return text + " is " + example.before + ", and it becomes " + example.after;
}

std::string
tlsp::describeCounterexample(const Counterexample &example,
                             function_ref<std::string(Value)> getName) {
  auto name = [&](Value value, const char *otherwise) {
    std::string own = value ? getName(value) : "";
    return own.empty() ? otherwise : own;
  };
  return describe(
      example,
      [&](size_t i) { return name(example.inputs[i].value, "an operand"); },
      name(example.result, "the result"));
}

std::string tlsp::printReproducer(const Counterexample &example,
                                  StringRef rewrite) {
  if (example.reproducer.empty())
    return "";
  std::string difference = describe(
      example, [](size_t i) { return "%arg" + std::to_string(i); },
      "the result");
  std::ranges::replace_if(
      difference, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return llvm::formatv("// mlir-opt --canonicalize changes what this computes "
                       "({0}):\n// {1}.\n{2}",
                       rewrite, difference, example.reproducer);
}
