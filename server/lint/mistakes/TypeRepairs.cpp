// Another written type, or a cast, where two types disagree; and the parts of a
// linalg op that are missing.

#include "dialect/ir/Foreign.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "server/lint/mistakes/CastChoice.h"
#include "server/lint/mistakes/Disagreements.h"
#include "server/lint/mistakes/InferredTypes.h"
#include "server/lint/mistakes/Mistake.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {
namespace {

using Certainty = Repair::Certainty;

/// Each costs a trial.
constexpr size_t maxPlaces = 6, maxUsers = 64;

/// Whether `user` is a cast that would claim a layout of such an operand.
bool wouldAssertLayout(Operation *user, Type operand) {
  return isa<CastOpInterface>(user) &&
         llvm::any_of(user->getResultTypes(),
                      [&](Type to) { return assertsLayout(operand, to); });
}

class TypeRepairs {
public:
  explicit TypeRepairs(Mistake &mistake)
      : mistake(mistake), document(mistake.document),
        statement(mistake.statement), written(mistake.findTypes()) {}

  void propose();

private:
  /// An operand whose type is `from`, where `to` is wanted.
  struct Conversion {
    NameRef use;
    Type from, to;
  };

  SmallVector<Range> findPlaces(Type type) const;
  SmallVector<Type> infer(Statement &definer) const;
  std::optional<Repair> castOperands(ArrayRef<Conversion> conversions,
                                     bool inAllUses);
  void castLaterUses(Repair cast, const Conversion &conversion);
  std::optional<Repair> changeDefinition(const Conversion &conversion);
  void repairUses(ArrayRef<Conversion> conversions);
  void repairContract(const Contract &contract);
  void changeSignature(Statement &function);
  void changeUses(Repair repair, Type type);
  void changeResult(Type type, Range place);
  void repairResult();
  void addMissingPart();

  Mistake &mistake;
  const Document &document;
  Statement &statement;
  const SmallVector<WrittenType> written;
};

SmallVector<Range> TypeRepairs::findPlaces(Type type) const {
  SmallVector<Range> places;
  for (const WrittenType &each : written)
    if (each.type == type)
      places.push_back(each.range);
  return places;
}

SmallVector<Type> TypeRepairs::infer(Statement &definer) const {
  SmallVector<Type> types;
  askAboutInvalid(document, definer, "inference",
                  [&] { types = inferResultTypes(definer.op); });
  return types;
}

std::optional<Repair>
TypeRepairs::castOperands(ArrayRef<Conversion> conversions, bool inAllUses) {
  Repair repair{"Cast it here", Certainty::Likely};
  std::vector<std::string> lines;
  for (auto [use, from, to] : conversions) {
    StringRef neighbour = mistake.getBareName().in(mistake.text);
    if (Statement *definer = document.findDefinition(use).statement;
        definer && (!neighbour.contains('.') || neighbour.starts_with("func.")))
      neighbour = definer->getOpNameRange().in(mistake.text).trim('"');
    StringRef cast = findCast(from, to, neighbour);
    if (cast.empty())
      return std::nullopt;
    bool converts = getElementTypeOrSelf(from) != getElementTypeOrSelf(to);
    if ((converts || assertsLayout(from, to)) &&
        repair.certainty != Certainty::Guess) {
      repair.title +=
          converts ? ", with " + cast.str() : ", asserting its layout";
      repair.certainty = Certainty::Guess;
    }
    StringRef value = use.getRange().in(mistake.text);
    std::string name = mistake.makeName("cast", value);
    lines.push_back(
        writeCast(name, cast, value, mistake.write(from), mistake.write(to)));
    for (NameRef other :
         inAllUses ? mistake.findOperands() : SmallVector<NameRef>{use})
      if (other.name->id == use.name->id &&
          other.name->number == use.name->number)
        repair.edits.push_back({other.getRange(), name});
  }
  repair.edits.push_back(mistake.insertBefore(lines));
  return repair;
}

/// One cast serves all the uses behind it that state the same type.
void TypeRepairs::castLaterUses(Repair cast, const Conversion &conversion) {
  const Name &mistyped = *conversion.use.name;
  std::string name = cast.edits.front().text;
  for (NameRef use :
       document.findUses(document.findDefinition(conversion.use))) {
    if (use.name->number != mistyped.number ||
        use.statement->getBegin() <= statement.getBegin())
      continue;
    // Only the first use in a statement has the type.
    if (use.name->demanded == conversion.to && cast.concerns.size() < maxUsers)
      cast.concerns.push_back(use.statement);
    if (llvm::is_contained(cast.concerns, use.statement))
      cast.edits.push_back({use.getRange(), name});
  }
  cast.title += ", for the later uses too";
  if (!cast.concerns.empty())
    mistake.proposals.push_back(std::move(cast));
}

/// It is likely if the op infers the type that the use states.
std::optional<Repair>
TypeRepairs::changeDefinition(const Conversion &conversion) {
  auto [use, from, to] = conversion;
  Statement &definer = *document.findDefinition(use).statement;
  Operation *op = document.getValue(use).getDefiningOp();
  if (!op || !definer.prototype || op->getNumResults() != 1)
    return std::nullopt;
  SmallVector<WrittenType> types = StatementText(document, definer).findTypes();
  if (types.empty() || types.back().type != from)
    return std::nullopt;
  std::string type = mistake.write(to, &definer);
  Repair repair{
      formatv("Define {0} as {1}", use.getRange().in(mistake.text), type),
      llvm::is_contained(infer(definer), to) ? Certainty::Likely
                                             : Certainty::Guess,
      {{types.back().range, type}},
      {&definer}};
  for (Operation *user : op->getUsers())
    if (Statement *at = Document::getStatement(user->getLoc());
        at && repair.concerns.size() < maxUsers)
      repair.concerns.push_back(at);
  return repair;
}

void TypeRepairs::repairUses(ArrayRef<Conversion> conversions) {
  auto [use, from, to] = conversions.front();
  std::optional<Repair> cast = castOperands(conversions, /*inAllUses=*/true);
  // A cast that forgets a size would be the next finding. One that asserts a
  // size keeps what the op is written to know.
  bool castsFirst =
      cast && cast->certainty == Certainty::Likely && !knowsMore(from, to);
  std::optional<Repair> definition = changeDefinition(conversions.front());
  if (definition && definition->certainty == Certainty::Likely)
    mistake.proposals.push_back(*std::exchange(definition, std::nullopt));
  if (castsFirst)
    mistake.proposals.push_back(*cast);
  std::string type = mistake.write(from);
  Repair all{formatv("Write the type of {0} here, {1}",
                     use.getRange().in(mistake.text), type),
             wouldAssertLayout(statement.op, from) ? Certainty::Guess
                                                   : Certainty::Likely};
  SmallVector<Range> places = findPlaces(to);
  for (Range place : ArrayRef(places).take_front(maxPlaces))
    mistake.proposals.push_back({all.title, all.certainty, {{place, type}}});
  for (Range place : places)
    all.edits.push_back({place, type});
  mistake.proposals.push_back(std::move(all));
  if (cast && !castsFirst)
    mistake.proposals.push_back(*cast);
  if (cast)
    castLaterUses(*cast, conversions.front());
  if (definition)
    mistake.proposals.push_back(*definition);
}

void TypeRepairs::changeSignature(Statement &function) {
  StatementText header(document, function);
  size_t arrow = header.find("->");
  if (arrow == header.none)
    return;
  SmallVector<WrittenType> results =
      header.findTypes({header.tokens[arrow].end(), function.getRange().end});
  if (results.size() != statement.op->getNumOperands())
    return;
  // Callers in other files would break unseen.
  Repair repair{"Change the function's result type", Certainty::Guess};
  for (auto [result, type] :
       llvm::zip(results, statement.op->getOperandTypes()))
    if (result.type != type)
      repair.edits.push_back({result.range, mistake.write(type, &function)});
  for (Block &block : *statement.op->getParentRegion())
    if (Statement *last =
            block.empty() ? nullptr : Document::getStatement(&block.back()))
      repair.concerns.push_back(last);
  for (Name &name : function.names)
    if (name.role == Name::Role::Definition)
      for (NameRef call : document.findUses({&function, &name}))
        if (repair.concerns.size() < maxUsers)
          repair.concerns.push_back(call.statement);
  mistake.proposals.push_back(std::move(repair));
}

void TypeRepairs::repairContract(const Contract &contract) {
  Operation *op = statement.op;
  SmallVector<NameRef> operands = mistake.findOperands();
  if (operands.size() != contract.operands.size() ||
      op->getNumResults() != contract.results.size() ||
      written.size() != operands.size() + contract.results.size())
    return;
  SmallVector<Conversion> conversions;
  std::vector<TextEdit> types;
  for (auto [use, stated, wanted] :
       llvm::zip(operands, written, contract.operands)) {
    if (stated.type == wanted)
      continue;
    conversions.push_back({use, stated.type, wanted});
    types.push_back({stated.range, mistake.write(wanted)});
  }
  if (conversions.empty() && contract.results.size() == 1)
    changeResult(contract.results.front(), written.back().range);
  if (conversions.empty())
    return;
  if (auto cast = castOperands(conversions, /*inAllUses=*/false)) {
    llvm::append_range(cast->edits, types);
    mistake.proposals.push_back(std::move(*cast));
  }
  if (op->hasTrait<OpTrait::IsTerminator>())
    changeSignature(*contract.function);
}

/// Adds the type at each use, if it ends there: a trial sees no further.
void TypeRepairs::changeUses(Repair repair, Type type) {
  Value result = statement.op->getResult(0);
  Type old = result.getType();
  if (result.hasNUsesOrMore(maxUsers) ||
      getElementTypeOrSelf(old) != getElementTypeOrSelf(type))
    return;
  for (OpOperand &use : result.getUses()) {
    Operation *user = use.getOwner();
    Statement *at = Document::getStatement(user);
    if (!at || !at->prototype || isa<CallOpInterface>(user) ||
        user->mightHaveTrait<OpTrait::IsTerminator>() ||
        llvm::is_contained(user->getResultTypes(), old) ||
        wouldAssertLayout(user, type))
      return;
    SmallVector<WrittenType> places = StatementText(document, *at).findTypes();
    llvm::erase_if(places, [&](auto &each) { return each.type != old; });
    size_t index = llvm::count(
        user->getOperands().take_front(use.getOperandNumber()).getTypes(), old);
    if (index >= places.size())
      return;
    repair.edits.push_back({places[index].range, mistake.write(type, at)});
  }
  repair.title += ", at its uses too";
  mistake.proposals.push_back(std::move(repair));
}

void TypeRepairs::changeResult(Type type, Range place) {
  std::string spelling = mistake.write(type);
  Repair repair{"Change the result type to " + spelling,
                Certainty::Likely,
                {{place, spelling}}};
  mistake.proposals.push_back(repair);

  Type old = statement.op->getResultTypes().front();
  if (!llvm::is_contained(mistake.findDemandedTypes(), old))
    return;
  changeUses(repair, type);
  StringRef cast =
      findShapeCast(type, old, mistake.getBareName().in(mistake.text));
  if (cast.empty() || assertsLayout(type, old))
    return;
  // The cast takes the name, so that no use changes.
  Range name = NameRef{&statement, &statement.names[0]}.getRange();
  std::string inferred = mistake.makeName("inferred");
  repair.title += ", and cast it for its uses";
  repair.edits.push_back({name, inferred});
  repair.edits.push_back(
      mistake.insertAfter(writeCast(name.in(mistake.text), cast, inferred,
                                    spelling, place.in(mistake.text))));
  mistake.proposals.push_back(std::move(repair));
}

void TypeRepairs::repairResult() {
  Operation *op = statement.op;
  if (op->getNumResults() != 1 || !statement.prototype ||
      mistake.error != statement.getHeadRange())
    return;
  SmallVector<Type> types = infer(statement);
  Type old = op->getResultTypes().front();
  std::string spelling = spell(old);
  llvm::stable_sort(types, [&](Type a, Type b) {
    return StringRef(spelling).edit_distance(spell(a)) <
           StringRef(spelling).edit_distance(spell(b));
  });
  SmallVector<Range> places = findPlaces(old);
  if (places.empty())
    return;
  for (Type type : mistake.findDemandedTypes())
    if (type != old && !llvm::is_contained(types, type))
      types.insert(types.begin(), type);
  for (Type type : ArrayRef(types).take_front(maxPlaces)) {
    changeResult(type, places.back());
    if (places.size() > 1)
      changeResult(type, places.front());
  }
}

void TypeRepairs::addMissingPart() {
  size_t arrow = mistake.find("->"), ins = mistake.find("ins");
  if (std::optional<Range> outs = mistake.findList("outs")) {
    SmallVector<WrittenType> types = mistake.findTypes(*outs);
    if (arrow != mistake.none || types.empty())
      return;
    Range list = {types.front().range.begin, types.back().range.end};
    Offset end = mistake.getEnd();
    mistake.proposals.push_back(
        {"Add the result type",
         Certainty::Likely,
         {{{end, end},
           formatv(types.size() == 1 ? " -> {0}" : " -> ({0})",
                   list.in(mistake.text))}}});
    return;
  }
  if (arrow == mistake.none || !mistake.findList("ins") || written.empty())
    return;
  std::string name = mistake.makeName("init");
  StringRef type = written.back().range.in(mistake.text);
  Offset end = mistake.tokens[mistake.findCloser(ins + 1)].end();
  // If the op reads it, `uninitialized-read` then offers the fill.
  mistake.proposals.push_back(
      {"Add outs, with a new tensor.empty",
       Certainty::Guess,
       {mistake.insertBefore(
            formatv("{0} = tensor.empty() : {1}", name, type).str()),
        {{end, end}, formatv(" outs({0} : {1})", name, type)}}});
}

void TypeRepairs::propose() {
  SmallVector<Conversion> conversions;
  for (NameRef use : mistake.findOperands())
    if (Value value = findMistyped(document, use))
      conversions.push_back({use, value.getType(), use.name->demanded});
  if (!conversions.empty())
    return repairUses(conversions);
  if (std::optional<Contract> contract = findContract(document, statement))
    return repairContract(*contract);
  if (takesOuts(document, statement))
    addMissingPart();
  repairResult();
}

} // namespace

void proposeTypes(Mistake &mistake) {
  if (mistake.statement.kind == Statement::Kind::Op && mistake.statement.op)
    TypeRepairs(mistake).propose();
}

} // namespace tlsp
