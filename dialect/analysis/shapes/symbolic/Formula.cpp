// The polynomials. Factors.cpp has what stands inside them.

#include "dialect/analysis/shapes/symbolic/Formula.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace tlsp;
using Term = Formula::Term;
using Ref = FormulaPool::Ref;

/// These keep each operation to constant time.
static constexpr size_t maxTerms = 24, maxWeight = 160;

std::optional<int64_t> Formula::getConstant() const {
  if (terms.empty() || terms.front().factors.empty())
    return getOffset();
  return std::nullopt;
}

int64_t Formula::getOffset() const {
  return !terms.empty() && terms.back().factors.empty()
             ? terms.back().coefficient
             : 0;
}

const Factor *Formula::getFactor() const {
  bool isAlone = terms.size() == 1 && terms[0].coefficient == 1 &&
                 terms[0].factors.size() == 1;
  return isAlone ? terms[0].factors[0] : nullptr;
}

SmallVector<const SizeSymbol *> Formula::getSymbols() const {
  SmallSetVector<const SizeSymbol *, 6> symbols;
  for (const Term &term : terms)
    for (const Factor *factor : term.factors) {
      if (factor->kind == Factor::Kind::Symbol)
        symbols.insert(&factor->symbol);
      for (Ref operand : factor->operands)
        symbols.insert_range(operand->getSymbols());
    }
  return to_vector(symbols);
}

static bool isOlder(const Factor *a, const Factor *b) { return a->id < b->id; }

/// A monomial order, as long division needs one.
static bool comesFirst(const Term &a, const Term &b) {
  if (a.factors.size() != b.factors.size())
    return a.factors.size() > b.factors.size();
  return std::ranges::lexicographical_compare(a.factors, b.factors, isOlder);
}

static void summarize(Formula &formula) {
  formula.bounds = Extent::exactly(0);
  for (const Term &term : formula.terms) {
    Extent product = Extent::exactly(term.coefficient);
    formula.weight += std::max<size_t>(term.factors.size(), 1);
    for (const Factor *factor : term.factors) {
      product = product.times(factor->bounds);
      formula.truncates |= factor->kind == Factor::Kind::Quotient ||
                           factor->kind == Factor::Kind::Remainder;
      if (!formula.lost && factor->kind == Factor::Kind::Symbol &&
          !factor->symbol.isInput)
        formula.lost = &factor->symbol;
      for (Ref operand : factor->operands) {
        formula.weight += operand->weight;
        formula.truncates |= operand->truncates;
        formula.lost = formula.lost ? formula.lost : operand->lost;
      }
    }
    formula.bounds = formula.bounds.plus(product);
  }
}

Ref FormulaPool::sum(Terms terms) {
  llvm::sort(terms, comesFirst);
  Formula formula;
  for (Term &term : terms) {
    if (formula.terms.empty() || formula.terms.back().factors != term.factors)
      formula.terms.push_back(std::move(term));
    else if (int64_t &total = formula.terms.back().coefficient;
             AddOverflow(total, term.coefficient, total))
      return nullptr;
  }
  erase_if(formula.terms, [](const Term &term) { return !term.coefficient; });
  SmallVector<int64_t, 16> key;
  for (const Term &term : formula.terms) {
    // Below this, no negation or sum of two coefficients overflows.
    if (!isInt<62>(term.coefficient))
      return nullptr;
    append_values(key, term.coefficient, term.factors.size());
    for (const Factor *factor : term.factors)
      key.push_back(factor->id);
  }
  if (auto found = knownFormulas.find(key); found != knownFormulas.end())
    return found->second;
  summarize(formula);
  if (formula.terms.size() > maxTerms || formula.weight > maxWeight)
    return nullptr;
  return knownFormulas[ArrayRef(key).copy(keys)] =
             &formulas.emplace_back(std::move(formula));
}

Ref FormulaPool::constant(int64_t value) { return sum({{value, {}}}); }

Ref FormulaPool::symbol(SizeSymbol symbol, Extent bounds) {
  factors.push_back({.kind = Factor::Kind::Symbol,
                     .id = unsigned(factors.size()),
                     .symbol = symbol,
                     .bounds = bounds.isEmpty() ? Extent::any() : bounds});
  return wrap(factors.back());
}

Ref FormulaPool::add(Ref a, Ref b) {
  if (!a || !b)
    return nullptr;
  if (a->terms.empty() || b->terms.empty())
    return a->terms.empty() ? b : a;
  Terms terms(a->terms.begin(), a->terms.end());
  append_range(terms, b->terms);
  return sum(std::move(terms));
}

Ref FormulaPool::multiply(Ref a, Ref b) {
  if (!a || !b)
    return nullptr;
  if (a->getConstant() == 1 || b->getConstant() == 1)
    return a->getConstant() == 1 ? b : a;
  Terms terms;
  for (const Term &left : a->terms)
    for (const Term &right : b->terms) {
      Term &product = terms.emplace_back();
      if (MulOverflow(left.coefficient, right.coefficient, product.coefficient))
        return nullptr;
      std::ranges::merge(left.factors, right.factors,
                         std::back_inserter(product.factors), isOlder);
    }
  return sum(std::move(terms));
}

/// Null if something is left over.
Ref FormulaPool::divideExactly(Ref dividend, Ref divisor) {
  const Term &leading = divisor->terms.front();
  Terms quotient;
  while (dividend && !dividend->terms.empty() && quotient.size() < maxTerms) {
    const Term &next = dividend->terms.front();
    if (next.coefficient % leading.coefficient ||
        !std::ranges::includes(next.factors, leading.factors, isOlder))
      return nullptr;
    Term &part = quotient.emplace_back();
    part.coefficient = next.coefficient / leading.coefficient;
    std::ranges::set_difference(next.factors, leading.factors,
                                std::back_inserter(part.factors), isOlder);
    dividend = subtract(dividend, multiply(sum({part}), divisor));
  }
  return dividend && dividend->terms.empty() ? sum(quotient) : nullptr;
}

Ref FormulaPool::rebuild(Ref formula, Rebuild make) {
  if (!formula)
    return nullptr;
  Ref total = constant(0);
  for (const Term &term : formula->terms) {
    Ref product = constant(term.coefficient);
    for (const Factor *factor : term.factors) {
      SmallVector<Ref, 3> operands;
      for (Ref operand : factor->operands)
        operands.push_back(rebuild(operand, make));
      product = multiply(product, make(*factor, operands));
    }
    total = add(total, product);
  }
  return total;
}

Ref FormulaPool::replace(
    Ref formula, function_ref<Ref(const SizeSymbol &, Ref)> replacement) {
  return rebuild(formula, [&](const Factor &factor, ArrayRef<Ref> operands) {
    return operands.empty() ? replacement(factor.symbol, wrap(factor))
                            : apply(factor.kind, operands);
  });
}

Ref FormulaPool::solveFor(Ref zero, const SizeSymbol &symbol) {
  for (const Term &term : zero->terms) {
    if (term.factors.size() != 1 || &term.factors[0]->symbol != &symbol)
      continue;
    Ref rest = subtract(sum({term}), zero);
    if (rest && !is_contained(rest->getSymbols(), &symbol))
      return divideExactly(rest, constant(term.coefficient));
  }
  return nullptr;
}

/// Where bounds alone fall short, tries each side of a `min` or `max` in turn,
/// and the bounds that a division has in terms of its dividend.
bool FormulaPool::isNonNegative(Ref formula, unsigned depth) {
  if (!formula || formula->bounds.getMin() >= 0)
    return formula;
  if (depth == 0 || formula->bounds.getMax() < 0)
    return false;
  for (const Term &term : formula->terms) {
    if (term.factors.size() != 1)
      continue;
    const Factor &factor = *term.factors[0];
    Ref scale = constant(term.coefficient);
    auto getRest = [&] { return subtract(formula, sum({term})); };
    if (factor.kind == Factor::Kind::Min || factor.kind == Factor::Kind::Max) {
      auto holds = [&](Ref side) {
        return isNonNegative(add(getRest(), multiply(scale, side)), depth - 1);
      };
      bool oneWillDo =
          (factor.kind == Factor::Kind::Max) == (term.coefficient > 0);
      if (oneWillDo ? any_of(factor.operands, holds)
                    : all_of(factor.operands, holds))
        return true;
    } else if (factor.kind == Factor::Kind::FloorDiv &&
               factor.operands[1]->getConstant() > 0) {
      Ref dividend = factor.operands[0], divisor = factor.operands[1];
      Ref slack = add(divisor, -1);
      if (term.coefficient > 0)
        dividend = subtract(dividend, slack);
      // An integer is not negative if a multiple of it is above minus that
      // many.
      return isNonNegative(
          add(add(multiply(getRest(), divisor), multiply(scale, dividend)),
              slack),
          depth - 1);
    }
  }
  return false;
}

bool FormulaPool::areNeverEqual(Ref a, Ref b) {
  Ref difference = a == b ? nullptr : subtract(a, b);
  return difference && (!difference->bounds.contains(0) ||
                        isNonNegative(add(difference, -1)) ||
                        isNonNegative(add(negate(difference), -1)));
}
