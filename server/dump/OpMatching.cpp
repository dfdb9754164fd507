#include "server/dump/OpMatching.h"
#include "server/edit/diff/Align.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/xxhash.h"
#include <numeric>

using namespace tlsp;
using llvm::ArrayRef;
using Op = SectionIr::Op;
using Mention = SectionIr::Mention;

namespace {
/// Hashes of an op and of what is around it.
struct Traits {
  uint64_t name, body = 0;
  /// Of the symbol that it is in.
  uint64_t scope = 0;
  /// Of its text, and of all that its operands are made from.
  uint64_t making = 0;
};

struct Side {
  Side(const SectionIr &ir, std::vector<unsigned> &partners);

  const SectionIr &ir;
  std::vector<unsigned> &partners;
  std::vector<Traits> traits;
  llvm::DenseSet<uint64_t> scopes, locations;
};

/// Ops with the same key may be matched, and none whose key is 0.
using GetKey = llvm::function_ref<uint64_t(const Side &, unsigned op)>;

class Matcher {
public:
  Matcher(const SectionIr &before, const SectionIr &after, OpMatching &result)
      : old(before, result.forward), now(after, result.backward),
        result(result) {}

  void run();

private:
  void matchByStructure();
  bool mayMatch(unsigned before, unsigned after) const;
  bool match(unsigned before, unsigned after);
  uint64_t getFreeKey(const Side &side, unsigned op, GetKey getKey) const;
  void matchUnique(GetKey getKey);
  void matchInOrder(ArrayRef<unsigned> before, ArrayRef<unsigned> after,
                    GetKey getKey);
  void matchSiblings(GetKey getKey);
  void matchMoved(GetKey getKey);
  bool matchByUsers(unsigned op, bool needsSameText);
  bool matchByOperands(unsigned op, bool needsSameText);
  void spread(bool needsSameText);
  unsigned countSameOperands(unsigned before, unsigned after) const;
  void judge();

  Side old, now;
  OpMatching &result;
  /// Only ops with the same location are matched.
  bool followsLocations = false;
};
} // namespace

/// Never one of DenseMap's reserved keys.
static uint64_t toKey(uint64_t hash) { return hash >> 1; }

Side::Side(const SectionIr &ir, std::vector<unsigned> &partners)
    : ir(ir), partners(partners), traits(ir.ops.size()) {
  partners.assign(ir.ops.size(), noOp);
  for (unsigned index = ir.ops.size(); index--;)
    if (const Op &op = ir.ops[index]; op.parent != noOp)
      traits[op.parent].body =
          mixHashes(traits[op.parent].body, op.text, traits[index].body);
  for (auto [op, own] : llvm::zip(ir.ops, traits)) {
    own.name = llvm::xxh3_64bits(op.head.name);
    if (op.parent != noOp) {
      llvm::StringRef symbol = ir.ops[op.parent].head.symbol;
      own.scope = symbol.empty() ? traits[op.parent].scope
                                 : toKey(llvm::xxh3_64bits(symbol));
    }
    scopes.insert(own.scope);
    if (op.location)
      locations.insert(toKey(op.location));
    uint64_t making = op.head.symbol.empty() ? op.text : 0;
    for (const Mention &operand : ir.getOperands(&own - traits.data()))
      making =
          mixHashes(making, operand.slot,
                    operand.owner == noOp ? 0 : traits[operand.owner].making);
    own.making = making;
  }
}

bool Matcher::mayMatch(unsigned before, unsigned after) const {
  if (before == noOp || old.partners[before] != noOp ||
      now.partners[after] != noOp ||
      old.traits[before].name != now.traits[after].name)
    return false;
  const Op &left = old.ir.ops[before], &right = now.ir.ops[after];
  // A constant with another value is another constant.
  if (left.gist != right.gist && right.head.name.contains("const"))
    return false;
  if (followsLocations)
    return left.location && left.location == right.location;
  // A pass may drop a location or wrap it, but not hand it to another op.
  return !left.location || !right.location ||
         (left.text == right.text &&
          !old.locations.contains(toKey(right.location)));
}

bool Matcher::match(unsigned before, unsigned after) {
  if (!mayMatch(before, after))
    return false;
  old.partners[before] = after;
  now.partners[after] = before;
  return true;
}

uint64_t Matcher::getFreeKey(const Side &side, unsigned op,
                             GetKey getKey) const {
  uint64_t key = side.partners[op] == noOp ? getKey(side, op) : 0;
  return key ? toKey(mixHashes(key,
                               followsLocations ? side.ir.ops[op].location : 0))
             : 0;
}

/// Matches the ops whose key each side has once.
void Matcher::matchUnique(GetKey getKey) {
  constexpr unsigned several = noOp - 1;
  llvm::DenseMap<uint64_t, Match> seen;
  for (unsigned op = 0; op < old.partners.size(); ++op)
    if (uint64_t key = getFreeKey(old, op, getKey))
      if (auto [entry, isNew] = seen.try_emplace(key, Match{op, noOp}); !isNew)
        entry->second.left = several;
  for (unsigned op = 0; op < now.partners.size() && !seen.empty(); ++op)
    if (auto entry = seen.find(getFreeKey(now, op, getKey));
        entry != seen.end())
      entry->second.right = entry->second.right == noOp ? op : several;
  for (auto [before, after] : llvm::make_second_range(seen))
    if (before < several && after < several && match(before, after))
      result.isCertain[after] = true;
}

/// Ops that are matched already keep the others in their places.
void Matcher::matchInOrder(ArrayRef<unsigned> before, ArrayRef<unsigned> after,
                           GetKey getKey) {
  llvm::SmallVector<uint64_t, 16> keys[2];
  llvm::SmallVector<unsigned, 16> ops[2];
  // What only one side has would just lengthen the search.
  llvm::SmallDenseMap<uint64_t, uint8_t, 16> holders;
  for (int index : {0, 1})
    for (unsigned op : index ? after : before)
      if (uint64_t key = getFreeKey(index ? now : old, op, getKey))
        holders[key] |= 1 << index;
  if (!llvm::is_contained(llvm::make_second_range(holders), 3))
    return;
  for (int index : {0, 1})
    for (unsigned op : index ? after : before) {
      const Side &side = index ? now : old;
      uint64_t key = getFreeKey(side, op, getKey);
      if (side.partners[op] != noOp)
        key = index ? op : side.partners[op];
      else if (holders.lookup(key) != 3)
        continue;
      keys[index].push_back(key);
      ops[index].push_back(op);
    }
  for (auto [left, right] : align(keys[0], keys[1]))
    match(ops[0][left], ops[1][right]);
}

static llvm::SmallVector<unsigned, 16> getChildren(const SectionIr &ir,
                                                   unsigned parent) {
  llvm::SmallVector<unsigned, 16> children;
  unsigned end = parent == noOp ? ir.ops.size() : ir.ops[parent].end;
  for (unsigned op = parent + 1; op < end; op = ir.ops[op].end)
    children.push_back(op);
  return children;
}

void Matcher::matchSiblings(GetKey getKey) {
  for (unsigned op = 0; op < now.partners.size(); ++op)
    if (now.partners[op] != noOp && now.ir.ops[op].end > op + 1)
      matchInOrder(getChildren(old.ir, now.partners[op]),
                   getChildren(now.ir, op), getKey);
}

/// Matches ops whatever they are nested in: in order, and then in any.
void Matcher::matchMoved(GetKey getKey) {
  std::vector<unsigned> before(old.partners.size()), after(now.partners.size());
  std::iota(before.begin(), before.end(), 0);
  std::iota(after.begin(), after.end(), 0);
  matchInOrder(before, after, getKey);
  llvm::DenseMap<uint64_t, llvm::SmallVector<unsigned, 1>> free;
  for (unsigned op : llvm::reverse(before))
    if (uint64_t key = getFreeKey(old, op, getKey))
      free[key].push_back(op);
  for (unsigned op : after)
    if (auto entry = free.find(getFreeKey(now, op, getKey));
        entry != free.end() && !entry->second.empty() &&
        match(entry->second.back(), op))
      entry->second.pop_back();
}

/// Of several ops that a pass has merged, the first is the one that stays.
bool Matcher::matchByUsers(unsigned op, bool needsSameText) {
  unsigned first = noOp;
  for (const Mention &use : now.ir.getUses(op)) {
    if (now.partners[use.user] == noOp)
      continue;
    ArrayRef<Mention> operands = old.ir.getOperands(now.partners[use.user]);
    unsigned owner =
        use.position < operands.size() ? operands[use.position].owner : noOp;
    if (mayMatch(owner, op) &&
        (!needsSameText || old.ir.ops[owner].text == now.ir.ops[op].text))
      first = std::min(first, owner);
  }
  return match(first, op);
}

unsigned Matcher::countSameOperands(unsigned before, unsigned after) const {
  unsigned count = 0;
  for (auto [left, right] :
       llvm::zip(old.ir.getOperands(before), now.ir.getOperands(after)))
    count += result.corresponds(left, right);
  return count;
}

bool Matcher::matchByOperands(unsigned op, bool needsSameText) {
  // That two ops use a value that very many use says nothing.
  constexpr size_t maxUses = 16;
  unsigned best = noOp, mostShared = 0;
  for (const Mention &operand : now.ir.getOperands(op).take_front(maxUses)) {
    unsigned owner = operand.owner == noOp ? noOp : now.partners[operand.owner];
    if (owner == noOp || old.ir.getUses(owner).size() > maxUses ||
        (!needsSameText && old.ir.getOperands(owner).empty() &&
         operand.slot < SectionIr::firstArgumentSlot))
      continue;
    for (const Mention &use : old.ir.getUses(owner)) {
      if (!mayMatch(use.user, op) ||
          (needsSameText && old.ir.ops[use.user].text != now.ir.ops[op].text))
        continue;
      unsigned shared = countSameOperands(use.user, op);
      if (shared > mostShared || (shared == mostShared && use.user < best))
        std::tie(best, mostShared) = std::pair(use.user, shared);
    }
  }
  return mostShared >= (needsSameText ? now.ir.getOperands(op).size() : 1) &&
         match(best, op);
}

/// Follows the dataflow from the ops that are matched.
void Matcher::spread(bool needsSameText) {
  constexpr int maxRounds = 4;
  bool hasNews = true;
  for (int round = 0; round < maxRounds && std::exchange(hasNews, false);
       ++round) {
    for (unsigned op = now.partners.size(); op--;)
      hasNews |= now.partners[op] == noOp && matchByUsers(op, needsSameText);
    for (unsigned op = 0; op < now.partners.size(); ++op)
      hasNews |= now.partners[op] == noOp && matchByOperands(op, needsSameText);
  }
}

void Matcher::matchByStructure() {
  auto byText = [](const Side &side, unsigned op) {
    const Traits &traits = side.traits[op];
    return mixHashes(side.ir.ops[op].text, traits.body, traits.scope);
  };
  auto byGist = [](const Side &side, unsigned op) {
    return side.ir.getOperands(op).empty() && side.ir.ops[op].end == op + 1
               ? 0
               : mixHashes(side.ir.ops[op].gist, side.traits[op].body);
  };
  // Constants and the like are all alike, so their users have the first word.
  auto withOperands = [](GetKey getKey) {
    return [=](const Side &side, unsigned op) {
      return side.ir.getOperands(op).empty() ? 0 : getKey(side, op);
    };
  };
  auto byMaking = [&](const Side &side, unsigned op) {
    return mixHashes(byText(side, op), side.traits[op].making);
  };
  auto byName = [](const Side &side, unsigned op) -> uint64_t {
    const Op &own = side.ir.ops[op];
    bool isLast = own.parent != noOp && side.ir.ops[own.parent].end == op + 1;
    return own.head.symbol.empty() && (own.end > op + 1 || isLast)
               ? side.traits[op].name
               : 0;
  };
  matchUnique(withOperands(byMaking));
  matchUnique(withOperands(byText));
  spread(/*needsSameText=*/true);
  matchSiblings(withOperands(byText));
  spread(/*needsSameText=*/true);
  matchSiblings(byGist);
  spread(/*needsSameText=*/true);
  spread(/*needsSameText=*/false);
  matchSiblings(byText);
  matchSiblings(byName);
  matchMoved(withOperands(byText));
  spread(/*needsSameText=*/true);
  matchMoved(byText);
  matchMoved(byGist);
  // Out of a function that is gone, or into a new one.
  for (const Side *changed : {&old, &now}) {
    const Side &other = changed == &old ? now : old;
    if (llvm::set_is_subset(changed->scopes, other.scopes))
      continue;
    matchMoved([&](const Side &side, unsigned op) -> uint64_t {
      return &side == changed && other.scopes.contains(side.traits[op].scope)
                 ? 0
                 : side.ir.ops[op].text;
    });
  }
}

/// A match needs two of these: the same text, an operand, a user, and a name
/// that no other op has.
void Matcher::judge() {
  llvm::DenseMap<uint64_t, unsigned> namesakes;
  for (const Traits &traits : llvm::concat<Traits>(old.traits, now.traits))
    ++namesakes[toKey(mixHashes(traits.name, traits.scope))];
  llvm::DenseMap<uint64_t, std::pair<unsigned, unsigned>> twins;
  for (const Op &op : old.ir.ops)
    ++twins[toKey(op.text)].first;
  for (const Op &op : now.ir.ops)
    ++twins[toKey(op.text)].second;
  for (auto [after, before] : llvm::enumerate(now.partners)) {
    if (before == noOp || result.isCertain[after])
      continue;
    const Op &op = now.ir.ops[after];
    // An op without operands has its place, as long as none like it has come or
    // gone.
    auto [oldCount, newCount] = twins[toKey(op.text)];
    bool hasSource = now.ir.getOperands(after).empty()
                         ? oldCount == newCount
                         : countSameOperands(before, after) > 0;
    bool hasUser = llvm::any_of(now.ir.getUses(after), [&](const Mention &use) {
      unsigned user = now.partners[use.user];
      return user != noOp && use.position < old.ir.getOperands(user).size() &&
             old.ir.getOperands(user)[use.position].owner == before;
    });
    const Traits &traits = now.traits[after];
    bool isAlike = op.text == old.ir.ops[before].text ||
                   (op.gist == old.ir.ops[before].gist && traits.body &&
                    traits.body == old.traits[before].body);
    bool isAlone = namesakes[toKey(mixHashes(traits.name, traits.scope))] == 2;
    result.isCertain[after] = isAlike + hasSource + hasUser + isAlone >= 2;
  }
}

void Matcher::run() {
  result.isCertain.assign(now.partners.size(), false);
  // A symbol, or the section's own op, is itself wherever it claims to be from.
  llvm::DenseMap<uint64_t, unsigned> symbols;
  auto getSymbolKey = [](const Side &side, unsigned index) -> uint64_t {
    const Op &op = side.ir.ops[index];
    if (op.parent != noOp && (op.head.symbol.empty() || op.end == index + 1))
      return 0;
    return toKey(mixHashes(llvm::xxh3_64bits(op.head.symbol),
                           side.traits[index].name, side.traits[index].scope));
  };
  for (unsigned op = old.partners.size(); op--;)
    if (uint64_t key = getSymbolKey(old, op))
      symbols[key] = op;
  for (unsigned op = 0; op < now.partners.size(); ++op)
    if (auto entry = symbols.find(getSymbolKey(now, op));
        entry != symbols.end() && old.partners[entry->second] == noOp) {
      old.partners[now.partners[op] = entry->second] = op;
      result.isCertain[op] = true;
    }

  followsLocations = old.ir.hasLocations && now.ir.hasLocations;
  if (followsLocations) {
    matchUnique([](const Side &side, unsigned op) {
      return mixHashes(side.traits[op].name, side.traits[op].scope);
    });
    matchByStructure();
    followsLocations = false;
  }
  matchUnique([](const Side &side, unsigned op) -> uint64_t {
    llvm::StringRef symbol = side.ir.ops[op].head.symbol;
    return symbol.empty()
               ? 0
               : mixHashes(llvm::xxh3_64bits(symbol), side.traits[op].name,
                           side.traits[op].scope);
  });
  // One that has another name.
  matchUnique([](const Side &side, unsigned op) -> uint64_t {
    const Traits &traits = side.traits[op];
    return side.ir.ops[op].head.symbol.empty() || !traits.body
               ? 0
               : mixHashes(traits.name, traits.body);
  });
  matchByStructure();
  judge();
}

OpMatching::OpMatching(const SectionIr &before, const SectionIr &after) {
  if (before.hash != after.hash || before.ops.size() != after.ops.size()) {
    Matcher(before, after, *this).run();
    return;
  }
  forward.resize(after.ops.size());
  std::iota(forward.begin(), forward.end(), 0);
  backward = forward;
  isCertain.assign(forward.size(), true);
}
