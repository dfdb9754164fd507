#include "server/ide/Dataflow.h"
#include "mlir/IR/Operation.h"
#include "server/ide/Spelling.h"
#include "server/ide/Syntax.h"
#include "llvm/ADT/MapVector.h"

using namespace tlsp;
using mlir::Operation;
using mlir::Value;
using Kind = Dataflow::Node::Kind;

/// An op, or a block's argument.
using Vertex = llvm::PointerUnion<Operation *, Value>;

static constexpr size_t maxNodes = 60;

/// Null for what has no text.
static Vertex getProducer(Value value) {
  if (!Document::getDefinition(value))
    return nullptr;
  return value.getDefiningOp() ? Vertex(value.getDefiningOp()) : Vertex(value);
}

static llvm::SmallVector<Vertex> getProducers(Vertex vertex) {
  auto *op = llvm::dyn_cast<Operation *>(vertex);
  return op ? llvm::map_to_vector(op->getOperands(), getProducer)
            : llvm::SmallVector<Vertex>();
}

static llvm::SmallVector<Vertex> getUsers(Vertex vertex) {
  llvm::SmallVector<std::pair<Offset, Operation *>> users;
  auto addAll = [&](auto range) {
    for (Operation *user : range)
      if (Statement *statement = Document::getStatement(user))
        users.push_back({statement->getBegin(), user});
  };
  if (auto *op = llvm::dyn_cast<Operation *>(vertex))
    addAll(op->getUsers());
  else
    addAll(llvm::cast<Value>(vertex).getUsers());
  llvm::sort(users, llvm::less_first());
  return llvm::to_vector_of<Vertex>(llvm::make_second_range(users));
}

namespace {
struct GraphBuilder {
  /// Adds the neighbours of `frontier`, and gives those that are new.
  llvm::SmallVector<Vertex>
  grow(llvm::ArrayRef<Vertex> frontier,
       llvm::function_ref<llvm::SmallVector<Vertex>(Vertex)> getNeighbours) {
    llvm::SmallVector<Vertex> added;
    for (Vertex vertex : frontier) {
      for (Vertex next : getNeighbours(vertex)) {
        if (!next || ids.contains(next))
          continue;
        if (ids.size() == maxNodes) {
          graph.truncated = true;
          return added;
        }
        ids.insert({next, ids.size()});
        added.push_back(next);
      }
    }
    return added;
  }

  void addNode(Value argument) {
    std::string name = document.getSpelling(argument);
    graph.nodes.push_back({Kind::Argument,
                           name,
                           {name},
                           Document::getDefinition(argument).getRange()});
  }

  void addNode(Operation *op) {
    Statement &statement = *Document::getStatement(op);
    Dataflow::Node node{Kind::Op, document.getFullOpName(statement)};
    node.range = statement.getOpNameRange();
    for (Value result : op->getResults())
      node.names.push_back(document.getSpelling(result));
    if (statement.state != Statement::State::Parsed) {
      node.kind = Kind::Unknown;
    } else if (definesConstant(statement)) {
      node.kind = Kind::Constant;
    } else if (isCast(op)) {
      node.kind = Kind::Cast;
      const ValueFact *fact = facts.find(op->getResult(0));
      node.folds = fact && (fact->foldsIntoProducer ||
                            llvm::any_of(fact->uses,
                                         [](auto &use) { return use.folds; }));
    }
    graph.nodes.push_back(std::move(node));
  }

  void addEdge(Value value, Operation *user) {
    Dataflow::Edge edge{ids[getProducer(value)], ids[user],
                        document.getSpelling(value),
                        spellBriefly(value.getType())};
    if (const ValueFact *fact = facts.find(value)) {
      edge.foldedType = fact->foldedType;
      edge.constant = fact->constant;
      Offset at =
          Document::getStatement(user)->getBegin() - facts.unit->getBegin();
      edge.folds = llvm::any_of(fact->uses, [&](const CastUse &use) {
        return use.user == at && use.folds;
      });
    }
    graph.edges.push_back(std::move(edge));
  }

  void describeVertices() {
    for (Vertex vertex : llvm::make_first_range(ids)) {
      auto *op = llvm::dyn_cast<Operation *>(vertex);
      if (!op) {
        addNode(llvm::cast<Value>(vertex));
        continue;
      }
      addNode(op);
      llvm::SmallDenseSet<Value> drawn;
      for (Value operand : op->getOperands())
        if (ids.contains(getProducer(operand)) && drawn.insert(operand).second)
          addEdge(operand, op);
    }
  }

  const Document &document;
  UnitFacts facts;
  llvm::MapVector<Vertex, unsigned> ids;
  Dataflow graph;
};
} // namespace

static Vertex findFocus(const Document &document, Offset offset) {
  NameRef name = document.getNameAt(offset);
  if (name && name.name->kind == Name::Kind::Value)
    if (Value value = document.getValue(name); value && getProducer(value))
      return getProducer(value);
  Statement *statement = findOpOnLine(document, offset);
  return statement && statement->op ? Vertex(statement->op) : Vertex();
}

std::optional<Dataflow> tlsp::getDataflow(const Document &document,
                                          FindReport findReport, Offset offset,
                                          unsigned depth) {
  Vertex focus = findFocus(document, offset);
  if (!focus)
    return std::nullopt;
  GraphBuilder builder{document, UnitFacts(document, findReport, offset)};
  builder.ids[focus] = 0;
  llvm::SmallVector<Vertex> above{focus}, below{focus};
  for (unsigned step = 0; step < depth; ++step) {
    above = builder.grow(above, getProducers);
    below = builder.grow(below, getUsers);
  }
  builder.describeVertices();
  return std::move(builder.graph);
}
