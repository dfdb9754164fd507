#include "server/edit/plan/DraftNames.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/ValueMaps.h"
#include "server/edit/Originals.h"
#include "server/model/Document.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace tlsp;

void NameCounts::add(NameRef definition, Value value, const Statement &root,
                     int amount) {
  const Name &name = *definition.name;
  // It repeats a name from outside.
  if (name.role == Name::Role::Use)
    return;
  const Body *body = definition.statement->parent;
  bool isHere = name.definesValue();
  for (const auto &own : definition.statement->bodies)
    if (value && own->region == value.getParentRegion())
      body = own.get();
  for (; body && body != root.parent; body = body->owner->parent) {
    Count &count = counts[{name.id, body}];
    (std::exchange(isHere, false) ? count.here : count.below) += amount;
  }
}

DraftNames::DraftNames(const Document &document, const Draft &draft,
                       Layout &layout, NameIndex &index)
    : document(document), draft(draft), layout(layout), index(index),
      root(*Document::getStatement(draft.getOriginalRoot())) {
  visit(draft.getRoot(), false);
  for (const Claim &claim : claims)
    grant(claim);
}

void DraftNames::visit(Operation *op, bool isDisplaced) {
  if (op->getNumRegions() == 0)
    return;
  Statement *source = getSource(draft, op);
  bool isSameKind = source && source->op->getName() == op->getName();
  if (isSameKind && source->bodies.empty())
    return;
  for (Region &region : op->getRegions())
    visit(region, isDisplaced);
}

void DraftNames::visit(Region &region, bool isDisplaced) {
  const Arrangement &arrangement = layout.get(region);
  isDisplaced |= !arrangement.home;
  if (!isDisplaced)
    scopes[&region] = arrangement.home;
  for (const Item &item : arrangement.items) {
    if (item.kind == Item::Kind::Op) {
      visitResults(item, isDisplaced || !item.stays);
      visit(item.op, isDisplaced || !item.stays);
    }
    if (item.kind != Item::Kind::Label)
      continue;
    for (Value argument : item.block->getArguments()) {
      Value original = draft.getPredecessor(argument);
      // What may be an operand of a stand-in must not get another name.
      NameRef definition = Document::getDefinition(original);
      if ((definition && isa<BlockArgument>(original) &&
           definition.statement->op && !definition.statement->prototype) ||
          (!isDisplaced && isa_and_present<BlockArgument>(original) &&
           original.getParentRegion() == arrangement.home->region))
        kept.push_back(original);
      else if (Spelling wanted = getWrittenSpelling(document, original))
        claims.push_back({argument, wanted.name, 1});
    }
  }
}

/// The first value of the group of results that `statement` calls `name`.
static Value findResult(const Statement &statement, StringRef name) {
  uint64_t id = getNameId(name);
  for (const Name &own : statement.names)
    if (own.role == Name::Role::Result && own.id == id)
      return own.value;
  return {};
}

void DraftNames::visitResults(const Item &item, bool isDisplaced) {
  Operation *op = item.op;
  if (!isDisplaced && draft.getOriginal(op)) {
    llvm::append_range(kept, item.source->op->getResults());
    return;
  }
  SmallPtrSet<Value, 2> keptHere;
  for (auto [result, wanted] :
       llvm::zip(op->getResults(), inheritSpellings(document, draft, op))) {
    if (!wanted || wanted.number > 0)
      continue;
    Claim claim{result, wanted.name, wanted.count};
    Value own = isDisplaced ? Value() : findResult(*item.source, wanted.name);
    if (own && keptHere.insert(own).second) {
      kept.push_back(own);
      assign(claim);
    } else {
      claims.push_back(claim);
    }
  }
}

void DraftNames::assign(const Claim &claim) {
  spellings[claim.first] = {claim.name, 0, claim.count};
  for (unsigned number = 1; number < claim.count; ++number) {
    auto first = cast<OpResult>(claim.first);
    spellings[first.getOwner()->getResult(first.getResultNumber() + number)] = {
        claim.name, number, claim.count};
  }
}

void DraftNames::countNames() {
  if (auto [entry, isNew] = index.try_emplace(&root); isNew)
    root.walk([&, &all = entry->second](Statement &statement) {
      for (Name &name : statement.names)
        if (name.kind == Name::Kind::Value && name.role != Name::Role::Use &&
            (name.role != Name::Role::Argument || statement.bodies.empty()))
          all.add({&statement, &name}, name.value, root, 1);
      for (const auto &body : statement.bodies)
        for (const Binding &argument : body->arguments)
          all.add(argument.definition, argument.value, root, 1);
    });
  changes.emplace();
  DenseValueSet isKept(kept.begin(), kept.end());
  forEachCopied(draft, [&](Operation *op) {
    forEachValue(op, [&](Value value) {
      if (isKept.contains(value))
        return;
      NameRef definition = Document::getDefinition(value);
      if (Value current = definition ? draft.getCurrent(value) : Value())
        replaced.try_emplace(current, value);
      if (definition &&
          (isa<BlockArgument>(value) || definition.name->value == value))
        changes->add(definition, value, root, -1);
    });
  });
}

const void *DraftNames::getScope(Region *region) const {
  if (const Body *body = scopes.lookup(region))
    return body;
  return region;
}

bool DraftNames::isTaken(StringRef name, Region *region) {
  uint64_t id = getNameId(name);
  for (Region *at = region; at; at = at->getParentRegion()) {
    auto before = index[&root].counts.lookup({id, getScope(at)});
    auto change = changes->counts.lookup({id, getScope(at)});
    if (before.here + change.here > 0 ||
        (at == region && before.below + change.below > 0))
      return true;
  }
  NameRef outside = root.parent ? document.lookup(root, name) : NameRef();
  return outside && outside.statement != &root;
}

void DraftNames::grant(Claim claim) {
  if (!changes)
    countNames();
  Region *region = claim.first.getParentRegion();
  if (isNumbered(claim.name) && isTaken(claim.name, region))
    claim.name = saver.save(suggestName(claim.first));
  if (isTaken(claim.name, region)) {
    unsigned &suffix = suffixes[claim.name];
    std::string name;
    // A long run of taken suffixes is leapt over, not walked.
    for (unsigned tries = 0; name.empty() || isTaken(name, region); ++tries) {
      name = (claim.name + "_" + Twine(suffix)).str();
      suffix += tries < 16 ? 1 : tries * tries;
    }
    claim.name = saver.save(name);
  }
  uint64_t id = getNameId(claim.name);
  for (Region *at = region; at; at = at->getParentRegion()) {
    NameCounts::Count &count = changes->counts[{id, getScope(at)}];
    ++(at == region ? count.here : count.below);
  }
  assign(claim);
}

/// The argument that the users of a new one had in its place.
static Value findFormerArgument(const Draft &draft, Value argument) {
  for (OpOperand &use : argument.getUses()) {
    Operation *user = use.getOwner(), *was = draft.getPredecessor(user);
    if (was && was->getName() == user->getName() &&
        was->getNumOperands() == user->getNumOperands() &&
        isa<BlockArgument>(was->getOperand(use.getOperandNumber())))
      return was->getOperand(use.getOperandNumber());
  }
  return {};
}

/// A new value is best called what its users already call it, if it can be.
StringRef DraftNames::findFreedName(Value value) {
  if (!changes)
    countNames();
  Value former = replaced.lookup(value);
  if (!former && isa<BlockArgument>(value))
    former = findFormerArgument(draft, value);
  Spelling spelling = getWrittenSpelling(document, former);
  if (!spelling || isTaken(spelling.name, value.getParentRegion()))
    return "";
  return spelling.name;
}

Spelling DraftNames::getSpelling(Value value) {
  if (Spelling known = spellings.lookup(value))
    return known;
  if (Spelling own = getWrittenSpelling(document, draft.getPredecessor(value)))
    return own;
  Claim claim{value, "", 1};
  Operation *op = value.getDefiningOp();
  auto isNameless = [&](Value result) {
    return !spellings.contains(result) && !draft.getPredecessor(result);
  };
  if (op && llvm::all_of(op->getResults(), isNameless))
    claim = {op->getResult(0), "", op->getNumResults()};
  claim.name = claim.count == 1 ? findFreedName(value) : "";
  if (claim.name.empty())
    claim.name = saver.save(suggestName(claim.first));
  grant(claim);
  return spellings.lookup(value);
}

bool DraftNames::isSpeltAs(Value value, Value original) {
  if (draft.getPredecessor(value) == original && !spellings.contains(value))
    return true;
  return getSpelling(value) == getWrittenSpelling(document, original);
}

void DraftNames::nameBlocks(Region &region) {
  llvm::StringSet<> taken;
  for (bool stays : {true, false}) {
    for (const Item &item : layout.get(region).items) {
      if (item.kind != Item::Kind::Label || !item.source || item.stays != stays)
        continue;
      NameRef own{item.source, &item.source->names.front()};
      StringRef name = own.getRange().in(document.getText());
      if (taken.insert(name).second)
        labels[item.block] = name;
    }
  }
  unsigned number = 0;
  for (Block &block : region)
    while (!labels.contains(&block))
      if (std::string name = "^bb" + std::to_string(number++);
          !taken.contains(name))
        labels[&block] = name;
}

std::string DraftNames::getLabel(Block *block) {
  if (!labels.contains(block))
    nameBlocks(*block->getParent());
  return labels[block];
}
