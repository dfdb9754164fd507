#include "server/model/verify/Doubts.h"
#include "dialect/ir/StandIn.h"
#include "server/model/Instantiate.h"
#include "server/model/link/Scopes.h"
#include "server/model/link/Symbols.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace tlsp;

/// The verifiers of these dialects look only at the op, its terminators and the
/// symbols that it names. Affine's also ask where an index comes from.
static constexpr StringLiteral selfContainedDialects[] = {
    "affine",  "amdgpu", "amx",     "arith",  "bufferization",
    "builtin", "cf",     "complex", "func",   "index",
    "linalg",  "llvm",   "math",    "memref", "nvgpu",
    "nvvm",    "quant",  "rocdl",   "scf",    "stablehlo",
    "tensor",  "tosa",   "ub",      "vector", "x86vector",
    "xegpu"};

/// But for the ops whose names start like this.
static constexpr StringLiteral lookingAround[] = {
    "linalg.index",
    "llvm.block",
    "llvm.comdat",
    "llvm.func",
    "llvm.invoke",
    "llvm.landingpad",
    "llvm.linker_options",
    "llvm.mlir.alias",
    "llvm.mlir.dso",
    "llvm.mlir.global",
    "llvm.mlir.ifunc",
    "llvm.module_flags",
    "memref.alloca",
    "memref.generic_atomic_rmw",
    "scf.forall.in_parallel",
    "tensor.parallel_insert_slice",
    "tosa.variable",
    "vector.mask"};

static bool isSelfContained(Operation *op) {
  StringRef name = op->getName().getStringRef();
  // TOSA's shapes must come from its own ops.
  return llvm::is_contained(selfContainedDialects,
                            op->getName().getDialectNamespace()) &&
         llvm::none_of(
             lookingAround,
             [&](StringRef head) { return name.starts_with(head); }) &&
         llvm::none_of(op->getOperandTypes(), [](Type type) {
           return type.getDialect().getNamespace() == "tosa";
         });
}

static bool hasUnknownAncestor(Statement &statement) {
  for (Statement *outer = statement.getParent(); outer && outer->parent;
       outer = outer->getParent())
    if (!outer->prototype || outer->doubt == Doubt::UnknownOp)
      return true;
  return false;
}

/// A dump of an op leaves out the ops around it.
static bool lacksAncestors(Document::State &state, Statement &statement) {
  Statement *top = &statement;
  while (top->parent && top->getParent()->parent)
    top = top->getParent();
  return top->parent && state.sectionStates[top->getParent()].isDump &&
         top->op->getName().getStringRef() != "builtin.module";
}

static bool holdsStandIn(Operation *op) {
  return op
      ->walk([](Operation *inner) {
        return isStandIn(inner) ? WalkResult::interrupt()
                                : WalkResult::advance();
      })
      .wasInterrupted();
}

static bool touchesStandIn(Operation *op) {
  return llvm::any_of(op->getOperands(),
                      [](Value operand) {
                        Statement *definer = getDefiner(operand);
                        return definer && !definer->prototype;
                      }) ||
         llvm::any_of(op->getUsers(), isStandIn) ||
         isStandIn(op->getPrevNode()) || isStandIn(op->getNextNode()) ||
         holdsStandIn(op);
}

static bool derivesFromStandIn(Value value) {
  llvm::SetVector<Value> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value source = sources[next];
    if (Statement *definer = getDefiner(source); definer && !definer->prototype)
      return true;
    if (Operation *op = source.getDefiningOp())
      sources.insert_range(op->getOperands());
  }
  return false;
}

bool tlsp::mayHideTerminator(Statement &statement) {
  return llvm::any_of(statement.bodies, [](auto &body) {
    Operation *implicit = getImplicitTerminator(*body);
    return implicit && isStandIn(implicit->getPrevNode());
  });
}

static bool hasBrokenLabel(Statement &statement) {
  for (auto &body : statement.bodies)
    for (auto &inner : body->statements)
      if (inner->kind == Statement::Kind::Label && !inner->prototype)
        return true;
  return false;
}

bool tlsp::isScriptWithStandIn(Statement &statement) {
  Operation *op = statement.op;
  return !statement.bodies.empty() &&
         (op->getName().getDialectNamespace() == "transform" ||
          op->getDiscardableAttr("transform.with_named_sequence")) &&
         holdsStandIn(op);
}

/// For a symbol that nothing is known to define.
static Doubt doubtMissingSymbol(Document::State &state, Statement &user,
                                const Name &symbol) {
  for (Statement *other : findSymbolMentions(state, symbol.id)) {
    if (&other->getSection() != &user.getSection()) {
      if (state.mayBeOneChunk() && getDefinedSymbol(*other) == symbol.id)
        return Doubt::LeftOut;
    } else if (Statement &parent = *other->getParent();
               !other->prototype &&
               (!parent.prototype ||
                parent.op->mightHaveTrait<OpTrait::SymbolTable>())) {
      return Doubt::Neighbour;
    }
  }
  return Doubt::None;
}

static FoundDoubt doubtSymbols(Document::State &state, Statement &statement) {
  bool isFollowed = state.symbolic.contains(&statement);
  for (Name &name : statement.names) {
    if (name.kind != Name::Kind::Symbol || name.role != Name::Role::Use)
      continue;
    if (Statement *target = findSymbol(state, {&statement, &name}).statement) {
      if (!target->prototype || isStandIn(target->op->getParentOp()))
        return {Doubt::Neighbour, !isFollowed};
    } else if (lacksAncestors(state, statement)) {
      return {Doubt::LeftOut, !isFollowed};
    } else if (Doubt doubt = doubtMissingSymbol(state, statement, name);
               doubt != Doubt::None) {
      return {doubt, true};
    }
  }
  return {};
}

FoundDoubt tlsp::doubtSurroundings(Document::State &state, Statement &statement,
                                   bool isAboutSymbols, Retry retry) {
  Operation *op = statement.op;
  if (!op || !statement.prototype)
    return {Doubt::Neighbour, true};
  if (isAboutSymbols)
    return doubtSymbols(state, statement);

  Statement *next = Document::getStatement(op->getNextNode());
  if (hasBrokenLabel(statement) || mayHideTerminator(statement) ||
      (op->hasTrait<OpTrait::IsTerminator>() && next &&
       next->state == Statement::State::Broken))
    return {Doubt::Neighbour, true};
  if (isa<SymbolOpInterface>(op) && isStandIn(op->getParentOp()))
    return {Doubt::Neighbour};

  bool isInUnknown = hasUnknownAncestor(statement);
  if (op->getName().getDialectNamespace() == "affine") {
    SmallVector<OpOperand *> doubtful;
    for (OpOperand &operand : op->getOpOperands())
      if (operand.get().getType().isIndex() &&
          (isInUnknown || derivesFromStandIn(operand.get())))
        doubtful.push_back(&operand);
    if (passesWithConstants(doubtful, retry))
      return {Doubt::Neighbour, !isInUnknown};
  }
  if (isSelfContained(op))
    return {};
  if (isInUnknown)
    return {Doubt::Neighbour};
  if (lacksAncestors(state, statement))
    return {Doubt::LeftOut};
  if (touchesStandIn(op))
    return {Doubt::Neighbour, true};
  return doubtSymbols(state, statement);
}
