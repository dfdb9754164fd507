// Terms and factors are sorted by their text, so that a formula reads the same
// whichever questions came before it.

#include "dialect/analysis/shapes/symbolic/Formula.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace tlsp;
using Kind = Factor::Kind;
using Term = Formula::Term;

static bool isInfix(const Factor *factor) {
  return factor->kind == Kind::FloorDiv || factor->kind == Kind::Mod;
}

namespace {
struct Printer {
  std::string printOperand(const Formula &formula) {
    const Factor *factor = formula.getFactor();
    bool isTight = factor ? !isInfix(factor) : formula.getConstant() >= 0;
    return isTight ? print(formula) : "(" + print(formula) + ")";
  }

  std::string print(const Factor &factor) {
    if (factor.kind == Kind::Symbol)
      return getName(factor.symbol);
    const Formula *a = factor.operands[0], *b = factor.operands[1];
    if (isInfix(&factor))
      return printOperand(*a) +
             (factor.kind == Kind::Mod ? " mod " : " floordiv ") +
             printOperand(*b);
    std::string first = print(*a), second = print(*b);
    if (a->getConstant() || (!b->getConstant() && second < first))
      std::swap(first, second);
    return (factor.kind == Kind::Min ? "min(" : "max(") + first + ", " +
           second + ")";
  }

  /// Without its sign.
  std::string print(const Term &term) {
    bool isAlone = term.coefficient == 1 && term.factors.size() == 1;
    SmallVector<std::string> parts;
    for (const Factor *factor : term.factors)
      parts.push_back(isInfix(factor) && !isAlone ? "(" + print(*factor) + ")"
                                                  : print(*factor));
    llvm::sort(parts);
    if (parts.empty() || std::abs(term.coefficient) != 1)
      parts.insert(parts.begin(), itostr(std::abs(term.coefficient)));
    return join(parts, " * ");
  }

  std::string print(const Formula &formula) {
    SmallVector<std::tuple<bool, int, std::string>> terms;
    for (const Term &term : formula.terms)
      terms.emplace_back(term.coefficient < 0, -int(term.factors.size()),
                         print(term));
    llvm::sort(terms);
    // The constant comes last, unless a minus would then come first.
    auto *number =
        find_if(terms, [](auto &term) { return !std::get<1>(term); });
    if (number != terms.begin() && number != terms.end())
      std::rotate(number, number + 1, terms.end());
    std::string text;
    for (const auto &[isNegative, degree, term] : terms) {
      if (text.empty())
        text = isNegative ? "-" : "";
      else
        text += isNegative ? " - " : " + ";
      text += term;
    }
    return text.empty() ? "0" : text;
  }

  function_ref<std::string(const SizeSymbol &)> getName;
};
} // namespace

std::string
tlsp::printFormula(const Formula &formula,
                   function_ref<std::string(const SizeSymbol &)> getName) {
  return Printer{getName}.print(formula);
}
