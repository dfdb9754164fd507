#include "server/compiler/ArgumentMatch.h"
#include "server/model/scan/OwnTokens.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace tlsp {
namespace {

using Role = Name::Role;

Token getTokenAfter(const Document &document, NameRef name) {
  return Lexer(document.getText(),
               {name.getRange().end, name.statement->getRange().end})
      .nextCode();
}

/// The `%b` of `%a = %b`.
NameRef getInitial(const Document &document, NameRef argument) {
  Name *next = argument.name + 1;
  if (next == argument.statement->names.end() ||
      !getTokenAfter(document, argument).is('='))
    return {};
  return {argument.statement, next};
}

/// As `%i` in `for %i = %first`, which no list holds.
bool standsAlone(const Document &document, NameRef first) {
  StringRef text = first.statement->getRange().in(document.getText());
  return !getOwnTokens(*first.statement, text, {0, first.name->range.begin})
              .back()
              .is('(');
}

/// As `%i` in `forall (%i, %j)`.
bool isListedCounter(const Document &document, NameRef argument) {
  Token next = getTokenAfter(document, argument);
  return next.is(',') || next.is(')');
}

/// How many commas lie before and behind a use in `[...]`. A subscript keeps
/// that place even where the one beside it becomes a number.
std::optional<std::pair<size_t, size_t>> findSubscript(const Document &document,
                                                       NameRef use) {
  Range whole = use.statement->getRange(), own = use.getRange();
  StringRef before = document.getText().slice(whole.begin, own.begin),
            behind = document.getText().slice(own.end, whole.end);
  if (before.count('[') <= before.count(']'))
    return std::nullopt;
  return std::pair(before.count(','), behind.split(']').first.count(','));
}

/// Those that a loop yields in their own place, so that they never change.
BitVector findInvariant(const Document &document, ArrayRef<NameRef> arguments) {
  BitVector invariant(arguments.size());
  auto &bodies = arguments.front().statement->bodies;
  if (bodies.size() != 1 || bodies.front()->statements.empty())
    return invariant;
  SmallVector<NameRef> yielded =
      getLocalNames(*bodies.front()->statements.back(), Role::Use);
  for (auto [index, use] :
       zip(reverse(seq(arguments.size())), reverse(yielded)))
    invariant[index] = getInitial(document, arguments[index]) &&
                       document.findDefinition(use) == arguments[index];
  return invariant;
}

/// Each `BitVector` has the written arguments that a printed one may be.
struct Matcher {
  std::optional<BitVector> trace(NameRef use) const;
  BitVector allowedByUsers(NameRef argument) const;
  bool startsAlike(NameRef from, NameRef to) const;

  const Document &author;
  ArrayRef<NameRef> written;
  const PrintedChunk &chunk;
};

/// Those that its op read before, also through ops that it no longer reads.
/// Nothing if that cannot be told.
std::optional<BitVector> Matcher::trace(NameRef use) const {
  Statement *user = chunk.getOrigin(*use.statement);
  if (!user || (!user->bodies.empty() && !chunk.getAuthor(*use.statement)))
    return std::nullopt;
  SmallVector<NameRef> open = getLocalNames(*user, Role::Use);
  if (auto place = findSubscript(chunk.document, use)) {
    auto there = filter_to_vector(
        open, [&](NameRef old) { return findSubscript(author, old) == place; });
    if (!there.empty())
      open = std::move(there);
  }
  SmallPtrSet<Statement *, 4> passed;
  for (NameRef operand : getLocalNames(*use.statement, Role::Use))
    if (NameRef source = chunk.document.findDefinition(operand))
      passed.insert(chunk.getAuthor(*source.statement));

  constexpr size_t maxOps = 16;
  size_t limit = passed.size() + maxOps;
  Statement &owner = *written.front().statement;
  BitVector reached(written.size());
  while (!open.empty()) {
    NameRef source = author.findDefinition(open.pop_back_val());
    if (!source || !owner.getRange().contains(source.getRange().begin))
      continue;
    if (source.name->role == Role::Result) {
      if (!passed.insert(source.statement).second)
        continue;
      if (!source.statement->bodies.empty() || passed.size() > limit)
        return std::nullopt;
      open.append(getLocalNames(*source.statement, Role::Use));
    } else if (source.statement == &owner) {
      const NameRef *own = partition_point(
          written, [&](NameRef each) { return each.name < source.name; });
      if (own != written.end())
        reached.set(own - written.begin());
    } else if (NameRef initial = getInitial(author, source)) {
      open.push_back(initial);
    }
  }
  return reached;
}

BitVector Matcher::allowedByUsers(NameRef argument) const {
  BitVector allowed(written.size(), true);
  for (NameRef use : chunk.document.findUses(argument))
    if (std::optional<BitVector> reached = trace(use))
      allowed &= *reached;
  return allowed;
}

/// An initial value that is gone may have become any other.
bool Matcher::startsAlike(NameRef from, NameRef to) const {
  NameRef old = getInitial(author, from), now = getInitial(chunk.document, to);
  if (!old || !now)
    return !old && !now;
  NameRef source = author.findDefinition(old);
  return !source || !chunk.getPrinted(*source.statement) ||
         old.getRange().in(author.getText()) == chunk.spell(now);
}

/// Rewrites keep the order, so one that is the same whether each takes the
/// first or the last that it can has no other choice. The others get -1.
SmallVector<int> findForced(ArrayRef<BitVector> allowed, unsigned count) {
  SmallVector<int> chosen;
  unsigned begin = 0, end = count;
  for (const BitVector &each : allowed) {
    chosen.push_back(each.find_first_in(begin, count));
    begin = chosen.back() < 0 ? begin : chosen.back() + 1;
  }
  for (auto [each, first] : zip(reverse(allowed), reverse(chosen))) {
    int last = each.find_last_in(0, end);
    end = last < 0 ? end : last;
    first = first == last ? first : -1;
  }
  return chosen;
}

} // namespace

SmallVector<NameRef> matchArguments(const Document &author,
                                    ArrayRef<NameRef> written,
                                    const PrintedChunk &chunk,
                                    ArrayRef<NameRef> printed) {
  if (written.empty() || printed.empty())
    return SmallVector<NameRef>(printed.size());
  Matcher matcher{author, written, chunk};
  // A loop may lose one counter, and gain that of the loop in it.
  auto isInPlace = [&](size_t index) {
    return !isListedCounter(chunk.document, printed[index]) ||
           matcher.allowedByUsers(printed[index])[index];
  };
  if (written.size() == printed.size() &&
      all_of(seq(printed.size()), isInPlace))
    return to_vector(written);

  bool wasAlone = standsAlone(author, written.front()),
       isAlone = standsAlone(chunk.document, printed.front());
  BitVector wasInvariant = findInvariant(author, written),
            isInvariant = findInvariant(chunk.document, printed);
  SmallVector<BitVector> allowed;
  for (auto [place, to] : enumerate(printed)) {
    bool isCounter = isAlone && !place;
    BitVector &own = allowed.emplace_back(matcher.allowedByUsers(to));
    if (!isInvariant[place])
      own.reset(wasInvariant);
    for (auto [index, from] : enumerate(written))
      if (bool wasCounter = wasAlone && !index; wasCounter || isCounter)
        own[index] = wasCounter && isCounter;
      else if (own[index])
        own[index] = matcher.startsAlike(from, to);
  }
  return map_to_vector(findForced(allowed, written.size()), [&](int index) {
    return index < 0 ? NameRef() : written[index];
  });
}

} // namespace tlsp
