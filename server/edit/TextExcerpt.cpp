#include "server/edit/TextExcerpt.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/StandIn.h"
#include "mlir/IR/SymbolTable.h"
#include "server/edit/Originals.h"
#include "server/model/Document.h"
#include "server/model/parse/Prototype.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace tlsp;
using llvm::formatv;
using Kind = Statement::Kind;

/// A statement up to this size is kept whole, as its verifier may want.
static constexpr Offset smallBytes = 4 << 10;
/// Callees may call on without end, so further ones lose their bodies.
static constexpr size_t maxWholeSymbols = 16;

static bool isSmall(const Statement &statement) {
  return statement.parent && statement.range.size() <= smallBytes;
}

TextExcerpt::TextExcerpt(const Document &document, Statement &section)
    : document(document), section(section) {
  extents[&section] = Extent::Frame;
}

bool TextExcerpt::isInsideWhole(Statement &statement) const {
  // The nearest that is kept tells, unless one further out came later.
  for (Statement *at = statement.getParent(); at; at = at->getParent())
    if (extents.lookup(at) == Extent::Whole)
      return true;
  return false;
}

bool TextExcerpt::holds(Statement &statement) const {
  return extents.lookup(&statement) != Extent::Import ||
         isInsideWhole(statement);
}

bool TextExcerpt::isFrame(Statement &statement) const {
  return extents.lookup(&statement) == Extent::Frame &&
         !isInsideWhole(statement);
}

void TextExcerpt::add(Statement &statement, Extent extent) {
  if (extent == Extent::Frame && statement.bodies.empty())
    extent = Extent::Whole;
  if (auto known = extents.find(&statement);
      (known != extents.end() && known->second >= extent) ||
      isInsideWhole(statement))
    return;
  extents[&statement] = extent;
  add(*statement.getParent(), Extent::Frame);
  if (extent != Extent::Import)
    unresolved.push_back(&statement);
}

void TextExcerpt::keep(Statement &statement) {
  if (&statement.getSection() != &section)
    return;
  Statement *outer = &statement;
  while (outer->parent && isSmall(*outer->getParent()))
    outer = outer->getParent();
  add(*outer, isSmall(*outer) ? Extent::Whole : Extent::Frame);
}

void TextExcerpt::keep(Range range) {
  for (SmallVector<Statement *> frames{&section}; !frames.empty();) {
    for (auto &body : frames.pop_back_val()->bodies) {
      if (!body->getRange().touches(range))
        continue;
      size_t first = body->countUpTo(range.begin);
      for (auto &inner : ArrayRef(body->statements)
                             .take_front(body->countUpTo(range.end) + 1)
                             .drop_front(first - std::min<size_t>(first, 2))) {
        // Its data may be most of the text, and nothing reads it.
        if (inner->kind != Kind::Resources)
          keep(*inner);
        if (isFrame(*inner))
          frames.push_back(inner.get());
      }
    }
  }
}

void TextExcerpt::keepProducers(size_t count) {
  for (size_t next = 0; addDefinitions(), count && next < extents.size();
       ++next) {
    auto [statement, extent] = extents.begin()[next];
    if (extent == Extent::Import && isSmall(*statement)) {
      keep(*statement);
      --count;
    }
  }
}

void TextExcerpt::addBlockEdges(Body &body) {
  auto addIfEdge = [&](const std::unique_ptr<Statement> &statement) {
    Operation *op = statement->op;
    if (statement->kind == Kind::Label ||
        (op && !op->getNextNode() &&
         (isStandIn(op) || op->mightHaveTrait<OpTrait::IsTerminator>())))
      add(*statement, isSmall(*statement) ? Extent::Whole : Extent::Frame);
  };
  if (!body.region->hasOneBlock()) {
    llvm::for_each(body.statements, addIfEdge);
  } else if (!body.statements.empty()) {
    addIfEdge(body.statements.front());
    addIfEdge(body.statements.back());
  }
}

void TextExcerpt::addDefinitionsFor(Statement &user) {
  StringRef text = document.getText();
  for (Name &name : user.names) {
    NameRef use{&user, &name};
    if (name.kind == Name::Kind::Symbol && name.role == Name::Role::Definition)
      symbols.insert(use.getRange().in(text).ltrim('@'));
    // What looks like an argument of a stand-in may be its operand.
    NameRef definition = name.kind == Name::Kind::Value && !user.prototype
                             ? document.lookup(user, use.getRange().in(text))
                             : document.findDefinition(use);
    Statement *definer = definition.statement;
    if (!definer || definer == &user || holds(*definer))
      continue;
    if (name.kind == Name::Kind::Value)
      add(*definer, definer->kind != Kind::Op ||
                            (isSmall(*definer) && isConstant(definer->op))
                        ? Extent::Whole
                        : Extent::Import);
    else
      add(*definer, isSmall(*definer) && symbols.size() < maxWholeSymbols
                        ? Extent::Whole
                        : Extent::Frame);
  }
}

void TextExcerpt::addDefinitions() {
  while (!unresolved.empty()) {
    Statement &statement = *unresolved.back();
    unresolved.pop_back();
    if (extents.lookup(&statement) == Extent::Whole) {
      statement.walk([&](Statement &inner) { addDefinitionsFor(inner); });
      continue;
    }
    addDefinitionsFor(statement);
    for (auto &body : statement.bodies)
      addBlockEdges(*body);
  }
}

static std::string spellTypes(ValueRange values) {
  return llvm::join(
      llvm::map_range(values.getTypes(), [](Type type) { return spell(type); }),
      ", ");
}

bool tlsp::standsForRest(const Statement &statement) {
  return statement.prototype && isStandIn(statement.prototype->op);
}

std::string tlsp::defineByStandIn(StringRef names, StringRef types) {
  return formatv("{0} = \"{1}\"() : () -> ({2})\n", names,
                 StandInOp::getOperationName(), types);
}

struct TextExcerpt::Cutter {
  /// Notes those of `values` that the rest uses.
  void noteExports(ValueRange values, SmallVectorImpl<Value> &exports) const {
    for (Value value : values)
      if (Document::getDefinition(value) &&
          llvm::any_of(value.getUsers(), [&](Operation *user) {
            return !excerpt.holds(*getNearestStatement(user));
          }))
        exports.push_back(value);
  }

  /// It also mentions each symbol, whose other users may be in the rest.
  std::string useByStandIn(ValueRange values) {
    auto names = llvm::map_range(values, [&](Value value) {
      return excerpt.document.getSpelling(value);
    });
    std::string mentions;
    if (!excerpt.symbols.empty() && !std::exchange(hasMentioned, true))
      mentions = " {symbols = [@" + llvm::join(excerpt.symbols, ", @") + "]}";
    return formatv("\"{0}\"({1}){2} : ({3}) -> ()\n",
                   StandInOp::getOperationName(), llvm::join(names, ", "),
                   mentions, spellTypes(values));
  }

  std::string defineResults(Statement &statement) const {
    std::string text;
    for (Name &name : statement.names) {
      if (name.role != Name::Role::Result)
        break;
      NameRef definition{&statement, &name};
      std::string own = define ? define(definition) : "";
      text += !own.empty()
                  ? own
                  : defineByStandIn(
                        formatv("{0}:{1}",
                                definition.getRange().in(
                                    excerpt.document.getText()),
                                name.number)
                            .str(),
                        spellTypes(statement.op->getResults().slice(
                            cast<OpResult>(name.value).getResultNumber(),
                            name.number)));
    }
    return text;
  }

  void cut(Body &body) {
    auto &all = body.statements;
    SmallVector<Statement *> chosen = parts.lookup(&body);
    SmallVector<Value> exports;
    for (const Binding &argument : body.arguments)
      noteExports(argument.value, exports);
    bool hasEffects = !body.owner->op->hasTrait<OpTrait::SymbolTable>();
    std::string imports;
    size_t next = 0;
    // Each gap gets a stand-in, so that no pattern sees past its effects.
    auto cutUpTo = [&](size_t end) {
      bool endsBlock = end < all.size() && all[end]->op &&
                       all[end]->op->hasSuccessors() && !exports.empty();
      if (next == end && !endsBlock)
        return;
      std::string text = std::exchange(imports, "");
      if (hasEffects || !exports.empty())
        text += useByStandIn(std::exchange(exports, {}));
      Offset begin = all[next]->getBegin();
      cuts.push_back(
          {{begin, next < end ? all[end - 1]->getRange().end : begin},
           std::move(text)});
    };
    for (Statement *statement : chosen) {
      Extent extent = excerpt.extents.lookup(statement);
      if (extent == Extent::Import) {
        imports += defineResults(*statement);
        continue;
      }
      cutUpTo(statement->getIndex());
      next = statement->getIndex() + 1;
      if (extent == Extent::Frame)
        for (auto &inner : statement->bodies)
          cut(*inner);
      if (statement->block) {
        exports.clear();
        noteExports(statement->block->getArguments(), exports);
      } else if (statement->op) {
        noteExports(statement->op->getResults(), exports);
      }
    }
    cutUpTo(all.size());
  }

  const TextExcerpt &excerpt;
  Define define;
  DenseMap<Body *, SmallVector<Statement *>> parts{0};
  std::vector<TextEdit> cuts;
  bool hasMentioned = false;
};

std::vector<TextEdit> TextExcerpt::getCuts(Define define) {
  addDefinitions();
  Cutter cutter{*this, define};
  for (Statement *statement : llvm::make_first_range(extents))
    cutter.parts[statement->parent].push_back(statement);
  for (auto &part : llvm::make_second_range(cutter.parts))
    llvm::sort(part,
               [](Statement *a, Statement *b) { return a->range < b->range; });
  Range range = section.getRange();
  if (range.begin)
    cutter.cuts.push_back({{0, range.begin}});
  cutter.cut(*section.bodies[0]);
  if (Offset size = document.getText().size(); range.end < size)
    cutter.cuts.push_back({{range.end, size}});
  return std::move(cutter.cuts);
}
