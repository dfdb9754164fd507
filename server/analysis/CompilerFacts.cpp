#include "server/analysis/CompilerFacts.h"
#include "server/compiler/Acceptance.h"
#include "server/compiler/ChunkText.h"

using namespace llvm;

namespace tlsp {
namespace {

bool isCast(const GenericOp &op) {
  return isCastName(op.name) && !op.hasRegions && op.results.size() == 1 &&
         !op.operands.empty() && op.operands.front();
}

bool isSameOp(const GenericOp &before, const GenericOp &after) {
  return before.name == after.name && !before.places.empty() &&
         is_contained(after.places, before.places.front());
}

/// Looks through the casts that only hide a size.
StringRef findBestType(const GenericValue *value) {
  while (isCast(*value->owner)) {
    const GenericValue *source = value->owner->operands.front();
    if (source->type.count('?') >= value->type.count('?') ||
        source->type.contains('*') ||
        source->type.split('<').first != value->type.split('<').first)
      break;
    value = source;
  }
  return value->type;
}

/// Without its type, which a hover shows anyway.
std::string spellConstant(const GenericOp &op) {
  constexpr size_t maxSize = 200;
  StringRef value = op.find("value");
  if (value.empty())
    return op.properties.empty() && op.attributes.empty()
               ? op.name.rsplit('.').second.str()
               : "";
  if (!value.ends_with("\""))
    value = value.rsplit(" : ").first;
  return value.size() > maxSize ? value.take_front(maxSize).str() + "..."
                                : value.str();
}

class FactReader {
public:
  FactReader(const Document &document, Statement &section,
             const GenericIr *canonical)
      : document(document), section(section), chunk(getChunk(section)),
        canonical(canonical) {}

  void read(const GenericOp &op);

  ChunkFacts facts;

private:
  Statement *findStatement(const GenericOp &op) const {
    return op.places.empty() ? nullptr
                             : findOpAt(document, section, op.places.front());
  }
  const GenericOp *findSuccessor(const GenericOp &op) const {
    return canonical ? canonical->findSuccessor(op) : nullptr;
  }
  const GenericValue *findSuccessor(const GenericValue &value) const;
  std::pair<NameRef, uint32_t> findName(const GenericValue &value) const;
  bool changes(const GenericOp &op) const;
  void readValue(const GenericValue &value);
  void readCast(const GenericOp &op, Statement &statement);

  const Document &document;
  Statement &section;
  Range chunk;
  const GenericIr *canonical;
};

/// An op that folds to an existing value leaves no trace but in its users.
const GenericValue *FactReader::findSuccessor(const GenericValue &value) const {
  const GenericOp &op = *value.owner, *own = findSuccessor(op);
  if (own && own->results.size() != op.results.size())
    own = nullptr;
  if (own && (own->name == op.name || own->isConstant()))
    return own->results[value.number];
  for (const GenericOp *user : value.users) {
    const GenericOp *after = findSuccessor(*user);
    if (!after || after->name != user->name ||
        after->operands.size() != user->operands.size())
      continue;
    // Operands that have moved, as a commutative op's do, prove nothing.
    size_t index = find(user->operands, &value) - user->operands.begin();
    const GenericValue *found = after->operands[index];
    auto isFound = [&](const GenericValue *other) {
      return other && other != &value &&
             (isSameOp(*other->owner, *found->owner) ||
              (other->place != unknownPlace && other->place == found->place) ||
              (other->owner->isConstant() && found->owner->isConstant() &&
               other->type == found->type &&
               other->owner->find("value") == found->owner->find("value")));
    };
    if (found && none_of(user->operands, isFound) &&
        (after->properties == user->properties || found->type == value.type) &&
        (user->operands.size() == 1 || after->properties == user->properties))
      return found;
  }
  return nullptr;
}

std::pair<NameRef, uint32_t>
FactReader::findName(const GenericValue &value) const {
  if (value.place < chunk.size()) {
    NameRef name = document.getNameAt(chunk.begin + value.place);
    return {name && name.name->kind == Name::Kind::Value ? name : NameRef(), 0};
  }
  uint32_t number = value.number;
  if (Statement *statement = findStatement(*value.owner))
    for (Name &name : statement->names) {
      if (name.role != Name::Role::Result)
        break;
      if (number < name.number)
        return {{statement, &name}, number};
      number -= name.number;
    }
  return {};
}

void FactReader::readValue(const GenericValue &value) {
  auto [name, number] = findName(value);
  if (!name)
    return;
  ValueFact fact{name.name->range.begin, number};
  bool isResult = !value.owner->name.empty();
  const GenericValue *after = isResult ? findSuccessor(value) : nullptr;
  if (after && !value.owner->isConstant()) {
    if (StringRef best = findBestType(after); best != value.type)
      fact.foldedType = best;
    if (after->owner->isConstant())
      fact.constant = spellConstant(*after->owner);
    else if (auto [other, index] = findName(*after);
             other && other.statement != name.statement && !index)
      fact.replacement = other.getRange().in(document.getText());
  }
  if (name.statement->prototype && fact.foldedType.empty() &&
      fact.constant.empty() && fact.replacement.empty())
    return;
  CompilerFacts &told = facts.statements[name.statement];
  if (!isResult)
    told.arguments.push_back(fact.definition);
  told.values.push_back({value.type.str(), std::move(fact)});
}

bool FactReader::changes(const GenericOp &op) const {
  const GenericOp *after = findSuccessor(op);
  auto isKept = [](const GenericValue *before, const GenericValue *after) {
    return before && after && before->type == after->type &&
           before->owner->places == after->owner->places;
  };
  return canonical &&
         (!after || after->name != op.name ||
          after->properties != op.properties ||
          !std::ranges::equal(op.operands, after->operands, isKept) ||
          !std::ranges::equal(op.results, after->results, isKept));
}

void FactReader::readCast(const GenericOp &op, Statement &statement) {
  for (const GenericOp *user : op.results.front()->users) {
    const GenericOp *after = findSuccessor(*user);
    Statement *written = findStatement(*user);
    auto isThisCast = [&](const GenericValue *operand) {
      return operand && isSameOp(op, *operand->owner);
    };
    if (!after || !written || any_of(after->operands, isThisCast))
      continue;
    // A rebuilt user may hand the cast's result to a helper.
    if (const GenericOp *kept = findSuccessor(op);
        kept && kept->name == op.name && after->name != user->name)
      continue;
    // Our own rules speak for the ops that we know.
    auto isKnown = [](const Statement &each) {
      return each.prototype && each.op->isRegistered();
    };
    if (op.name == "builtin.unrealized_conversion_cast" ||
        !isKnown(statement) || !isKnown(*written))
      facts.castFolds.push_back({&statement, written});
  }
}

void FactReader::read(const GenericOp &op) {
  Statement *statement = findStatement(op);
  // An implicit op has the location of the op around it.
  if (statement &&
      !op.name.ends_with(
          statement->getOpNameRange().in(document.getText()).trim('"')))
    return;
  for (const GenericValue *value : op.results)
    readValue(*value);
  if (!statement)
    return;
  if (!statement->prototype) {
    facts.statements[statement].symbol = op.find("sym_name");
    facts.statements[statement].operandCount = op.operands.size();
  }
  if (changes(op))
    facts.statements[statement].changes = true;
  if (isCast(op))
    readCast(op, *statement);
}

} // namespace

const CompilerFacts::Value *findToldValue(NameRef definition, uint32_t number) {
  if (definition && definition.statement->told)
    for (const CompilerFacts::Value &value : definition.statement->told->values)
      if (value.fact.definition == definition.name->range.begin &&
          value.fact.number == number)
        return &value;
  return nullptr;
}

bool isToldCurrent(Statement &statement) {
  const auto &told = statement.getSection().told;
  return told && told->isCurrent;
}

ChunkFacts readChunkFacts(const Document &document, Statement &section,
                          const GenericIr &written,
                          const GenericIr *canonical) {
  FactReader reader(document, section, canonical);
  for (const GenericOp &op : written.ops)
    reader.read(op);
  return std::move(reader.facts);
}

} // namespace tlsp
