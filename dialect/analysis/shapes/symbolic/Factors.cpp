// Divisions, choices and tests, each in its simplest form.

#include "dialect/analysis/shapes/symbolic/Formula.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;
using namespace tlsp;
using Kind = Factor::Kind;
using Term = Formula::Term;
using Ref = FormulaPool::Ref;

static Extent boundFloorDiv(const Extent &a, const Extent &b) {
  std::optional<int64_t> divisor = b.getConstant();
  if (divisor <= 0)
    return a.floorDiv(b);
  auto divide = [&](int64_t bound) {
    return bound == Extent::noMin || bound == Extent::noMax
               ? bound
               : divideFloorSigned(bound, *divisor);
  };
  return Extent::between(divide(a.getMin()), divide(a.getMax()));
}

static Extent findBounds(Kind kind, ArrayRef<Ref> operands) {
  const Extent &a = operands.front()->bounds, &b = operands.back()->bounds;
  switch (kind) {
  case Kind::FloorDiv:
    return boundFloorDiv(a, b);
  case Kind::Mod:
    return Extent::atLeast(0).modulo(b);
  case Kind::Quotient:
    return a.floorDiv(b);
  case Kind::Remainder:
    return a.modulo(b);
  case Kind::Min:
    return a.minimum(b);
  case Kind::Max:
    return a.maximum(b);
  case Kind::Select:
    return operands[1]->bounds.join(b);
  default:
    return Extent::between(0, 1);
  }
}

Ref FormulaPool::intern(Kind kind, ArrayRef<Ref> operands) {
  if (is_contained(operands, nullptr))
    return nullptr;
  SmallVector<int64_t, 4> key{int64_t(kind)};
  for (Ref operand : operands)
    key.push_back(reinterpret_cast<intptr_t>(operand));
  if (kind == Kind::Min || kind == Kind::Max)
    llvm::sort(drop_begin(key));
  if (auto found = knownFactors.find(key); found != knownFactors.end())
    return found->second;
  Extent bounds = findBounds(kind, operands);
  if (std::optional<int64_t> only = bounds.getConstant())
    return constant(*only);
  factors.push_back({.kind = kind,
                     .id = unsigned(factors.size()),
                     .operands = to_vector<2>(operands),
                     .bounds = bounds});
  return knownFactors[ArrayRef(key).copy(keys)] = wrap(factors.back());
}

/// The divisor is positive. What stays inside has a constant below it.
Ref FormulaPool::floorDiv(Ref a, int64_t divisor) {
  Terms outside, inside;
  int64_t shared = divisor;
  for (Term term : a->terms) {
    if (term.factors.empty())
      continue;
    if (term.coefficient % divisor) {
      shared = std::gcd(shared, term.coefficient);
      inside.push_back(std::move(term));
    } else {
      term.coefficient /= divisor;
      outside.push_back(std::move(term));
    }
  }
  outside.push_back({divideFloorSigned(a->getOffset(), divisor), {}});
  if (inside.empty())
    return sum(outside);
  for (Term &term : inside)
    term.coefficient /= shared;
  int64_t offset = llvm::mod(a->getOffset(), divisor) / shared;
  divisor /= shared;
  Ref rest = sum(inside);
  if (all_of(inside, [](const Term &term) { return term.coefficient < 0; }))
    return subtract(
        sum(outside),
        apply(Kind::FloorDiv,
              {add(negate(rest), divisor - 1 - offset), constant(divisor)}));
  const Factor *inner = rest->getFactor();
  if (!inner || inner->kind != Kind::FloorDiv ||
      inner->operands[1]->getConstant() <= 0)
    return add(sum(outside),
               intern(Kind::FloorDiv, {add(rest, offset), constant(divisor)}));
  Ref first = inner->operands[1];
  return add(sum(outside),
             apply(Kind::FloorDiv,
                   {add(inner->operands[0], multiply(first, constant(offset))),
                    multiply(first, constant(divisor))}));
}

Ref FormulaPool::floorDiv(Ref a, Ref b) {
  std::optional<int64_t> divisor = b->getConstant();
  if (divisor && *divisor < 0)
    return apply(Kind::FloorDiv, {negate(a), negate(b)});
  if (divisor)
    return floorDiv(a, *divisor);
  Ref exact = divideExactly(a, b);
  return exact ? exact : intern(Kind::FloorDiv, {a, b});
}

Ref FormulaPool::mod(Ref a, Ref b) {
  if (std::optional<int64_t> divisor = b->getConstant()) {
    if (*divisor < 0)
      return negate(apply(Kind::Mod, {negate(a), negate(b)}));
    Terms terms(a->terms.begin(), a->terms.end());
    for (Term &term : terms)
      term.coefficient = llvm::mod(term.coefficient, *divisor);
    a = sum(terms);
  } else if (divideExactly(a, b)) {
    return constant(0);
  }
  if (isNonNegative(a) && isNonNegative(add(subtract(b, a), -1)))
    return a;
  return intern(Kind::Mod, {a, b});
}

/// It stays as written even where it floors, for `matchFloor` to find.
Ref FormulaPool::truncate(Kind kind, Ref a, Ref b) {
  bool divides = kind == Kind::Quotient;
  std::optional<int64_t> dividend = a->getConstant(),
                         divisor = b->getConstant();
  if (dividend && divisor)
    return constant(divides ? *dividend / *divisor : *dividend % *divisor);
  if (Ref exact = divideExactly(a, b))
    return divides ? exact : constant(0);
  return intern(kind, {a, b});
}

Ref FormulaPool::pick(Kind kind, Ref a, Ref b) {
  if (isNonNegative(subtract(a, b)))
    return kind == Kind::Max ? a : b;
  if (isNonNegative(subtract(b, a)))
    return kind == Kind::Max ? b : a;
  return intern(kind, {a, b});
}

Ref FormulaPool::testZero(Ref a) {
  if (a->terms.empty() || areNeverEqual(a, constant(0)))
    return constant(a->terms.empty());
  if (a->terms.front().coefficient < 0)
    a = negate(a);
  if (a && a->bounds == Extent::between(0, 1))
    return invert(a);
  if (a && a->bounds == Extent::between(-1, 0))
    return add(a, 1);
  return intern(Kind::IsZero, a);
}

Ref FormulaPool::sign(Ref a) {
  return subtract(apply(Kind::IsNonNegative, add(a, -1)),
                  apply(Kind::IsNonNegative, add(negate(a), -1)));
}

/// Where a dialect's division only truncates, programs floor by mending the
/// quotient or the remainder if the signs differ and something is left over.
Ref FormulaPool::matchFloor(Ref condition, Ref a, Ref b) {
  const Factor *plain = b->getFactor();
  if (!plain ||
      (plain->kind != Kind::Quotient && plain->kind != Kind::Remainder))
    return nullptr;
  Ref dividend = plain->operands[0], divisor = plain->operands[1];
  Ref rest = apply(Kind::Remainder, plain->operands);
  auto isNegative = [&](Ref number) {
    return apply(Kind::IsNonNegative, add(negate(number), -1));
  };
  auto mendsIf = [&](Ref signsDiffer) {
    return condition == multiply(signsDiffer, differ(rest, constant(0)));
  };
  if (!mendsIf(differ(sign(dividend), sign(divisor))) &&
      !mendsIf(differ(isNegative(rest), isNegative(divisor))))
    return nullptr;
  if (plain->kind == Kind::Quotient)
    return a == add(b, -1) ? apply(Kind::FloorDiv, plain->operands) : nullptr;
  return a == add(b, divisor) ? apply(Kind::Mod, plain->operands) : nullptr;
}

Ref FormulaPool::select(Ref condition, Ref a, Ref b) {
  if (a == b || condition->getConstant())
    return condition->terms.empty() ? b : a;
  if (Ref floored = matchFloor(condition, a, b))
    return floored;
  for (auto [test, yes, no] :
       {std::tuple(condition, a, b), std::tuple(invert(condition), b, a)}) {
    const Factor *factor = test ? test->getFactor() : nullptr;
    if (!factor || factor->operands.size() != 1)
      continue;
    Ref tested = factor->operands[0];
    Ref gain = subtract(yes, no), loss = subtract(no, yes);
    if (factor->kind == Kind::IsZero) {
      if (tested == gain || tested == loss)
        return no;
    } else if (tested == gain || tested == add(gain, -1)) {
      return pick(Kind::Max, yes, no);
    } else if (tested == loss || tested == add(loss, -1)) {
      return pick(Kind::Min, yes, no);
    }
  }
  return intern(Kind::Select, {condition, a, b});
}

Ref FormulaPool::apply(Kind kind, ArrayRef<Ref> operands) {
  if (is_contained(operands, nullptr))
    return nullptr;
  Ref a = operands.front(), b = operands.back();
  switch (kind) {
  case Kind::Min:
  case Kind::Max:
    return pick(kind, a, b);
  case Kind::IsNonNegative:
    if (isNonNegative(a) || isNonNegative(add(negate(a), -1)))
      return constant(isNonNegative(a));
    return intern(kind, a);
  case Kind::IsZero:
    return testZero(a);
  case Kind::Select:
    return select(a, operands[1], b);
  default:
    if (b->terms.empty())
      return nullptr;
    return kind == Kind::FloorDiv ? floorDiv(a, b)
           : kind == Kind::Mod    ? mod(a, b)
                                  : truncate(kind, a, b);
  }
}

Ref FormulaPool::broadcast(Ref a, Ref b, bool mayBeEmpty) {
  if (!a || !b || a == b)
    return a == b ? a : nullptr;
  Ref one = constant(1);
  if (a == one || b == one)
    return a == one ? b : a;
  bool isA = areNeverEqual(a, one), isB = areNeverEqual(b, one);
  if (isA && isB && areNeverEqual(a, b))
    return nullptr;
  if (isA || isB)
    return isA && !(isB && b->getConstant()) ? a : b;
  Ref larger = pick(Kind::Max, a, b);
  return mayBeEmpty
             ? multiply(larger, apply(Kind::Min, {pick(Kind::Min, a, b), one}))
             : larger;
}

Ref FormulaPool::preferFloors(Ref formula) {
  if (!formula || !formula->truncates)
    return formula;
  return rebuild(formula, [&](const Factor &factor, ArrayRef<Ref> operands) {
    Kind kind = factor.kind;
    if (kind == Kind::Symbol)
      return wrap(factor);
    if ((kind == Kind::Quotient || kind == Kind::Remainder) &&
        isNonNegative(operands[0]) && isNonNegative(operands[1]))
      kind = kind == Kind::Quotient ? Kind::FloorDiv : Kind::Mod;
    return apply(kind, operands);
  });
}

Ref FormulaPool::spellOut(Ref formula) {
  auto clamp = [&](Ref number, int64_t low) {
    return apply(Kind::Min,
                 {apply(Kind::Max, {number, constant(low)}), constant(1)});
  };
  auto abs = [&](Ref a) { return apply(Kind::Max, {a, negate(a)}); };
  return rebuild(formula, [&](const Factor &factor, ArrayRef<Ref> operands) {
    if (factor.kind == Kind::Symbol)
      return wrap(factor);
    Ref a = operands.front(), b = operands.back();
    switch (factor.kind) {
    case Kind::Quotient:
      return multiply(multiply(clamp(a, -1), clamp(b, -1)),
                      apply(Kind::FloorDiv, {abs(a), abs(b)}));
    case Kind::Remainder:
      return multiply(clamp(a, -1), apply(Kind::Mod, {abs(a), abs(b)}));
    case Kind::IsNonNegative:
      return clamp(add(a, 1), 0);
    case Kind::IsZero:
      return invert(clamp(abs(a), 0));
    case Kind::Select:
      return add(b, multiply(a, subtract(operands[1], b)));
    default:
      return apply(factor.kind, operands);
    }
  });
}
