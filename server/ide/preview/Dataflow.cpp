#include "server/ide/preview/Dataflow.h"
#include "mlir/IR/Operation.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

using namespace tlsp;
using mlir::Operation;
using mlir::Value;
using Kind = Dataflow::Node::Kind;

/// An op, or a block's argument.
using Vertex = llvm::PointerUnion<Operation *, Value>;

static constexpr size_t maxNodes = 60, maxPerStep = 4, maxListedMembers = 200;

/// What one node stands for.
using Group = llvm::SmallVector<Vertex, 1>;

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
  std::string getLabel(Vertex vertex) const {
    auto *op = llvm::dyn_cast<Operation *>(vertex);
    return op ? document.getFullOpName(*Document::getStatement(op))
              : "arguments";
  }

  /// At most `maxPerStep` groups: one for each vertex, or else for each of the
  /// commonest names, and one for the rest.
  std::vector<Group> divide(llvm::ArrayRef<Vertex> vertices) const {
    std::vector<Group> parts;
    llvm::StringMap<size_t> byLabel;
    for (Vertex vertex : vertices) {
      size_t part = parts.size();
      if (vertices.size() > maxPerStep)
        part = byLabel.try_emplace(getLabel(vertex), part).first->second;
      parts.resize(std::max(parts.size(), part + 1));
      parts[part].push_back(vertex);
    }
    llvm::stable_sort(parts,
                      [](auto &a, auto &b) { return a.size() > b.size(); });
    for (size_t part = maxPerStep; part < parts.size(); ++part)
      parts[maxPerStep - 1].append(parts[part]);
    parts.resize(std::min(parts.size(), maxPerStep));
    return parts;
  }

  void add(Group group) {
    for (Vertex vertex : group)
      ids.insert({vertex, groups.size()});
    groups.push_back(std::move(group));
  }

  /// Adds the neighbours of `frontier`, and gives the new ones that stand
  /// alone.
  llvm::SmallVector<Vertex>
  grow(llvm::ArrayRef<Vertex> frontier,
       llvm::function_ref<llvm::SmallVector<Vertex>(Vertex)> getNeighbours) {
    llvm::SetVector<Vertex> found;
    for (Vertex vertex : frontier)
      for (Vertex next : getNeighbours(vertex))
        if (next && !ids.contains(next))
          found.insert(next);
    llvm::SmallVector<Vertex> alone;
    for (Group &group : divide(found.getArrayRef())) {
      if (groups.size() == maxNodes) {
        graph.truncated = true;
        break;
      }
      if (group.size() == 1)
        alone.push_back(group.front());
      add(std::move(group));
    }
    return alone;
  }

  Dataflow::Node makeNode(Value argument) {
    std::string name = document.getSpelling(argument);
    return {Kind::Argument,
            name,
            {name},
            Document::getDefinition(argument).getRange()};
  }

  Dataflow::Node makeNode(Vertex vertex) {
    auto *op = llvm::dyn_cast<Operation *>(vertex);
    if (!op)
      return makeNode(llvm::cast<Value>(vertex));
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
    return node;
  }

  Dataflow::Node makeNode(const Group &group) {
    if (group.size() == 1)
      return makeNode(group.front());
    Dataflow::Node node{Kind::Group, getLabel(group.front())};
    if (getLabel(group.back()) != node.label)
      node.label = "other ops";
    node.count = group.size();
    for (Vertex member : llvm::ArrayRef(group).take_front(maxListedMembers))
      node.members.push_back(makeNode(member));
    llvm::sort(node.members,
               [](auto &a, auto &b) { return a.range < b.range; });
    node.range = node.members.front().range;
    return node;
  }

  void addEdge(Value value, Operation *user) {
    Dataflow::Edge edge{ids[getProducer(value)], ids[user]};
    bool isFromGroup = groups[edge.from].size() > 1;
    if ((isFromGroup && edge.from == edge.to) ||
        !drawn.insert({edge.from, edge.to, isFromGroup ? Value() : value})
             .second)
      return;
    if (isFromGroup)
      return graph.edges.push_back(std::move(edge));
    edge.value = document.getSpelling(value);
    edge.type = spellBriefly(value.getType());
    if (const ValueFact *fact = facts.find(value)) {
      edge.foldedType = fact->foldedType;
      edge.constant = fact->constant;
      Offset at =
          Document::getStatement(user)->getBegin() - facts.unit->getBegin();
      edge.folds = groups[edge.to].size() == 1 &&
                   llvm::any_of(fact->uses, [&](const CastUse &use) {
                     return use.user == at && use.folds;
                   });
    }
    graph.edges.push_back(std::move(edge));
  }

  void describeVertices() {
    for (const Group &group : groups) {
      graph.nodes.push_back(makeNode(group));
      for (Vertex vertex : group)
        if (auto *op = llvm::dyn_cast<Operation *>(vertex))
          for (Value operand : op->getOperands())
            if (ids.contains(getProducer(operand)))
              addEdge(operand, op);
    }
  }

  const Document &document;
  UnitFacts facts;
  /// One for each node.
  std::vector<Group> groups;
  llvm::DenseMap<Vertex, unsigned> ids{0};
  llvm::DenseSet<std::tuple<unsigned, unsigned, Value>> drawn{0};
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
  builder.add({focus});
  llvm::SmallVector<Vertex> above{focus}, below{focus};
  for (unsigned step = 0; step < depth; ++step) {
    above = builder.grow(above, getProducers);
    below = builder.grow(below, getUsers);
  }
  builder.describeVertices();
  return std::move(builder.graph);
}
