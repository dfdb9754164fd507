#include "server/model/Instantiate.h"
#include "dialect/ir/StandIn.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/IRMapping.h"
#include "server/model/Document.h"
#include "server/model/StatementLoc.h"
#include "server/model/link/SyntaxGuesses.h"
#include "server/model/parse/StatementTemplate.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace tlsp;

/// A half-typed `%x:100000000` must not be taken at its word.
static constexpr uint32_t maxGroupSize = 4096;

static void relocate(Region &region, Location location) {
  for (Block &block : region) {
    for (BlockArgument argument : block.getArguments())
      argument.setLoc(location);
    for (Operation &op : block) {
      op.setLoc(location);
      for (Region &inner : op.getRegions())
        relocate(inner, location);
    }
  }
}

static Operation *copy(Operation &original, Location location) {
  Operation *op = Operation::create(
      location, original.getName(), original.getResultTypes(),
      original.getOperands(), original.getRawDictionaryAttrs(),
      original.getPropertiesStorage(), original.getSuccessors(),
      original.getNumRegions());
  for (auto [from, to] : llvm::zip(original.getRegions(), op->getRegions())) {
    if (from.hasOneBlock() && from.front().empty()) {
      Block &block = to.emplaceBlock();
      for (BlockArgument argument : from.getArguments())
        block.addArgument(argument.getType(), location);
    } else if (!from.empty()) {
      IRMapping mapping;
      from.cloneInto(&to, mapping);
      relocate(to, location);
    }
  }
  return op;
}

void tlsp::nameResults(Statement &statement) {
  unsigned next = 0;
  for (Name &name : statement.names) {
    if (name.role != Name::Role::Result)
      break;
    name.value = statement.op->getResult(next);
    next += name.number;
  }
}

static void copyPrototype(Statement &statement, Variation *variation,
                          Location location) {
  const Prototype &prototype = *statement.prototype;
  Operation *op = statement.op = copy(*prototype.op, location);
  if (variation)
    variation->apply(op);
  for (auto [input, type] :
       llvm::zip(prototype.inputs,
                 const_cast<Block &>(prototype.storage).getArgumentTypes()))
    statement.names[input].demanded =
        variation ? variation->resize(type) : type;
  for (Name &name : statement.names)
    if (name.kind == Name::Kind::Value && name.role != Name::Role::Result)
      name.role = Name::Role::None;
  // The prototype knows only the first use of each name.
  llvm::SmallDenseSet<uint64_t, 8> inputs;
  for (unsigned input : prototype.inputs)
    inputs.insert(statement.names[input].id);
  for (Name &name : statement.names)
    if (name.role == Name::Role::None && inputs.contains(name.id))
      name.role = Name::Role::Use;

  for (auto [body, hole] : llvm::zip(statement.bodies, prototype.holes))
    body->region = &op->getRegion(hole.region);
  for (Prototype::Argument argument : prototype.arguments) {
    Name &name = statement.names[argument.name];
    Region &region = op->getRegion(argument.region);
    name.role = Name::Role::Argument;
    name.value = region.getArgument(argument.number);
    for (auto &body : statement.bodies)
      if (body->region == &region)
        body->arguments.push_back({{&statement, &name}, name.value});
  }
}

static void noteRebinding(Statement &statement, Operation *standIn) {
  if (!statement.prototype && llvm::any_of(statement.bodies, [](auto &body) {
        return !body->arguments.empty();
      }))
    standIn->setAttr(mayRebindAttribute, UnitAttr::get(standIn->getContext()));
}

Operation *tlsp::createStandIn(Statement &statement, StringRef text,
                               Location location, TypeRange results,
                               ValueRange operands, bool isTerminator,
                               BlockRange successors) {
  MLIRContext *context = location.getContext();
  SmallVector<Attribute> symbols;
  for (const Name &name : statement.names)
    if (name.kind == Name::Kind::Symbol &&
        (name.role == Name::Role::Use || !statement.prototype))
      symbols.push_back(FlatSymbolRefAttr::get(
          context, unquote(name.range.in(text).ltrim('@'))));
  NamedAttrList attributes;
  if (!symbols.empty())
    attributes.append("symbols", ArrayAttr::get(context, symbols));
  auto name = RegisteredOperationName::lookup(
      isTerminator ? TypeID::get<StandInTerminatorOp>()
                   : TypeID::get<StandInOp>(),
      context);
  Operation *op = Operation::create(location, *name, results, operands,
                                    std::move(attributes), nullptr, successors,
                                    statement.bodies.size());
  noteRebinding(statement, op);
  return op;
}

/// Any name before a body may be its argument, so inside it means nothing else.
/// Of several mentions, one that stands between the same two bodies is chosen.
static void bindHeaderNames(Statement &statement, StringRef text,
                            Location location) {
  SyntaxGuesses guesses(statement, text);
  llvm::SmallMapVector<uint64_t, Name *, 8> binders;
  Name *name = statement.names.begin();
  for (auto [body, region] :
       llvm::zip(statement.bodies, statement.op->getRegions())) {
    for (Name *first = name;
         name != statement.names.end() && name->range.begin < body->range.begin;
         ++name) {
      if (name->kind != Name::Kind::Value || name->role == Name::Role::Result ||
          name->range.in(text).contains('#'))
        continue;
      Name *&binder = binders[name->id];
      if (!binder || binder < first ||
          (guesses.shadows(*name) && !guesses.shadows(*binder)))
        binder = name;
    }
    body->region = &region;
    Block &entry = region.emplaceBlock();
    // A region with named arguments cannot start with a label.
    if (!body->statements.empty() &&
        body->statements[0]->kind == Statement::Kind::Label)
      continue;
    for (Name *binder : llvm::make_second_range(binders)) {
      Value value =
          entry.addArgument(NoneType::get(location.getContext()), location);
      body->arguments.push_back({{&statement, binder}, value});
      if (!binder->value)
        binder->value = value;
    }
  }
}

static void makeStandIn(Statement &statement, StringRef text, Location location,
                        Block &block) {
  Type unknown = NoneType::get(location.getContext());
  SmallVector<Type> results;
  SmallVector<Block *> successors;
  for (Name &name : statement.names) {
    if (name.role == Name::Role::Result) {
      name.number = std::clamp(name.number, 1u, maxGroupSize);
      results.append(name.number, unknown);
    } else if (name.kind == Name::Kind::Block && name.role == Name::Role::Use) {
      successors.push_back(&block);
    }
  }
  statement.op = createStandIn(statement, text, location, results, {},
                               !successors.empty(), successors);
  if (!statement.bodies.empty())
    bindHeaderNames(statement, text, location);
  noteRebinding(statement, statement.op);
}

void tlsp::instantiateOp(Statement &statement, Variation *variation,
                         StringRef text, Block &block, Block::iterator before) {
  MLIRContext &context = *block.getParentOp()->getContext();
  Location location = locate(statement, context);
  if (statement.prototype)
    copyPrototype(statement, variation, location);
  else
    makeStandIn(statement, text, location, block);
  block.getOperations().insert(before, statement.op);
  nameResults(statement);
}

void tlsp::instantiateLabel(Statement &statement, MLIRContext &context) {
  Location location = locate(statement, context);
  auto addArgument = [&](Name &name, Type type) {
    name.role = Name::Role::Argument;
    name.value = statement.block->addArgument(type, location);
  };
  if (const Prototype *prototype = statement.prototype.get()) {
    for (Prototype::Argument argument : prototype->arguments)
      addArgument(statement.names[argument.name],
                  prototype->types[argument.number]);
    return;
  }
  for (Name &name : statement.names)
    if (name.kind == Name::Kind::Value)
      addArgument(name, NoneType::get(&context));
}

Operation *tlsp::getImplicitTerminator(Body &body) {
  Block &last = body.region->back();
  return last.empty() || Document::getStatement(&last.back()) ? nullptr
                                                              : &last.back();
}

void tlsp::updateImplicitTerminator(Body &body) {
  Statement &owner = *body.owner;
  if (!owner.prototype)
    return;
  Operation *wanted = nullptr;
  for (const Prototype::Hole &hole : owner.prototype->holes)
    if (hole.region == body.region->getRegionNumber())
      wanted = hole.implicitTerminator;
  if (!wanted)
    return;
  if (Operation *present = getImplicitTerminator(body))
    present->erase();
  Block &last = body.region->back();
  if (last.empty() || !last.back().hasTrait<OpTrait::IsTerminator>())
    last.push_back(copy(*wanted, owner.op->getLoc()));
}
