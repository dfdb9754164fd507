#include "server/lint/mistakes/ErrorWording.h"
#include "dialect/ir/Foreign.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "server/lint/mistakes/Disagreements.h"
#include "server/lint/mistakes/StatementText.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

using Worded = std::optional<ErrorWording>;

std::string countOf(size_t count, StringRef noun) {
  return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

void noteDefinition(const Document &document, Value value,
                    ErrorWording &wording) {
  if (NameRef definition = Document::getDefinition(value))
    wording.notes.push_back({definition.getRange(),
                             formatv("{0} is {1}", document.getSpelling(value),
                                     spell(value.getType()))});
}

/// Where two long types differ is hard to see.
static std::string tellApart(Type first, Type second) {
  auto a = dyn_cast<ShapedType>(first), b = dyn_cast<ShapedType>(second);
  if (!a || !b || !a.hasRank() || !b.hasRank() ||
      a.getTypeID() != b.getTypeID())
    return "";
  if (a.getRank() != b.getRank())
    return "; the ranks differ";
  auto dims = llvm::filter_to_vector(llvm::seq(a.getRank()), [&](int64_t dim) {
    return a.getDimSize(dim) != b.getDimSize(dim);
  });
  if (a.getElementType() != b.getElementType())
    return dims.empty() ? "; the element types differ" : "";
  if (dims.empty())
    return "";
  return formatv(dims.size() == 1 ? "; dim {0:$[, ]} differs"
                                  : "; dims {0:$[, ]} differ",
                 llvm::make_range(dims.begin(), dims.end()));
}

static Worded rewordUse(const Document &document, const Problem &problem) {
  NameRef use = document.getNameAt(problem.range.begin);
  if (!use || use.getRange() != problem.range ||
      use.name->kind != Name::Kind::Value ||
      use.name->role != Name::Role::Use ||
      use.statement->state == Statement::State::Broken)
    return std::nullopt;
  StringRef name = problem.range.in(document.getText());
  if (!document.findDefinition(use))
    return ErrorWording{formatv("{0} is not defined here", name)};
  Value value = findMistyped(document, use);
  if (!value)
    return std::nullopt;
  Type stated = use.name->demanded;
  ErrorWording wording{
      formatv("{0} is {1}, but this {2} takes it as {3}{4}", name,
              spell(value.getType()), document.getFullOpName(*use.statement),
              spell(stated), tellApart(value.getType(), stated))};
  noteDefinition(document, value, wording);
  return wording;
}

static Worded rewordContract(const Document &document, Statement &statement) {
  std::optional<Contract> contract = findContract(document, statement);
  if (!contract)
    return std::nullopt;
  Operation *op = statement.op;
  Statement &function = *contract->function;
  const Name *symbol = llvm::find_if(function.names, [](const Name &name) {
    return name.kind == Name::Kind::Symbol;
  });
  bool hasSymbol = symbol != function.names.end();
  Range head = hasSymbol ? symbol->range.shifted(function.getBegin())
                         : function.getOpNameRange();
  StringRef name = hasSymbol ? head.in(document.getText()) : "the function";
  bool isReturn = op->hasTrait<OpTrait::IsTerminator>();
  StringRef wants = isReturn ? "returns" : "takes";
  auto noting = [&](std::string message, std::string declared) {
    return ErrorWording{std::move(message), {{head, std::move(declared)}}};
  };
  auto differ = [](Type a, Type b) {
    return a != b && !differOnlyInForeign(a, b);
  };

  if (size_t count = contract->operands.size(); op->getNumOperands() != count)
    return noting(formatv("this {0} {1}, but {2} {3} {4}",
                          isReturn ? "returns" : "passes",
                          countOf(op->getNumOperands(), "value"), name, wants,
                          count),
                  formatv("{0} {1} {2}", name, wants, countOf(count, "value")));
  for (auto [index, value, type] :
       llvm::enumerate(op->getOperands(), contract->operands)) {
    if (!differ(value.getType(), type))
      continue;
    std::string place =
        op->getNumOperands() == 1
            ? ""
            : formatv(" as {0} {1}", isReturn ? "result" : "argument", index)
                  .str();
    std::string declared =
        formatv("{0} {1} {2}{3}", name, wants, spell(type), place);
    ErrorWording wording =
        noting(formatv("{0} is {1}, but {2}{3}", document.getSpelling(value),
                       spell(value.getType()), declared,
                       tellApart(value.getType(), type)),
               declared);
    noteDefinition(document, value, wording);
    return wording;
  }
  if (isReturn)
    return std::nullopt;
  if (size_t count = contract->results.size(); op->getNumResults() != count)
    return noting(formatv("this call has {0}, but {1} returns {2}",
                          countOf(op->getNumResults(), "result"), name, count),
                  formatv("{0} returns {1}", name, countOf(count, "value")));
  for (auto [result, type] : llvm::zip(op->getResults(), contract->results)) {
    if (!differ(result.getType(), type))
      continue;
    std::string spelling = document.getSpelling(result);
    std::string declared = formatv("{0} returns {1}", name, spell(type));
    return noting(formatv("{0} is written as {1}, but {2}{3}",
                          spelling.empty() ? "the result" : spelling,
                          spell(result.getType()), declared,
                          tellApart(result.getType(), type)),
                  declared);
  }
  return std::nullopt;
}

static Worded rewordEmpty(Statement &statement) {
  Operation *op = statement.op;
  if (!isa<tensor::EmptyOp>(op) || op->getNumResults() != 1)
    return std::nullopt;
  auto type = dyn_cast<RankedTensorType>(op->getResultTypes().front());
  if (!type || type.getNumDynamicDims() == op->getNumOperands())
    return std::nullopt;
  return ErrorWording{
      formatv("{0} has {1}, but this tensor.empty is given {2}; it takes one "
              "index for each ?",
              spell(type), countOf(type.getNumDynamicDims(), "dynamic size"),
              op->getNumOperands())};
}

static Worded rewordMissingPart(const Document &document,
                                Statement &statement) {
  if (!takesOuts(document, statement) ||
      llvm::any_of(statement.bodies, [](auto &body) { return !body->closed; }))
    return std::nullopt;
  StatementText text(document, statement);
  StringRef op = statement.getOpNameRange().in(document.getText());
  std::optional<Range> outs = text.findList("outs");
  // What follows `ins(...)` may be a misspelt `outs`, of which MLIR knows more.
  if (size_t ins = text.find("ins"); !outs && text.findList("ins")) {
    size_t next = text.findCloser(ins + 1) + 1;
    // A generic op without results may only read.
    if (text.find("outs") != text.none ||
        (op == "linalg.generic" && statement.opName.begin == 0) ||
        (next + 1 < text.tokens.size() && text.tokens[next + 1].is('(') &&
         text.tokens[next].kind == TokenKind::Word))
      return std::nullopt;
    return ErrorWording{formatv(
        "this {0} has no outs(...), which names what it writes into", op)};
  }
  // These take their result types from their `outs`.
  if (!outs || text.find("->") != text.none ||
      llvm::is_contained({"linalg.map", "linalg.reduce", "linalg.transpose",
                          "linalg.broadcast"},
                         op))
    return std::nullopt;
  SmallVector<WrittenType> types = text.findTypes(*outs);
  if (types.empty() || !isa<TensorType>(types[0].type))
    return std::nullopt;
  StringRef written =
      Range{types.front().range.begin, types.back().range.end}.in(
          document.getText());
  return ErrorWording{
      formatv("this {0} has no result type; on tensors it ends with '-> {1}'",
              op,
              types.size() == 1 ? written.str() : "(" + written.str() + ")"),
      {{*outs, "its results have the types of its outs"}}};
}

Worded reword(const Document &document, const Problem &problem) {
  Statement *statement = problem.statement;
  if (!statement || statement->kind != Statement::Kind::Op)
    return std::nullopt;
  if (statement->state == Statement::State::Broken)
    return rewordMissingPart(document, *statement);
  if (problem.kind == Problem::Kind::Syntax)
    return rewordUse(document, problem);
  if (!statement->prototype || problem.range != statement->getHeadRange())
    return std::nullopt;
  Worded wording = rewordContract(document, *statement);
  if (!wording)
    wording = rewordEmpty(*statement);
  if (!wording)
    wording = rewordMissingPart(document, *statement);
  if (!wording)
    askAboutInvalid(document, *statement, "wording",
                    [&] { wording = rewordLinalg(document, *statement); });
  return wording;
}

} // namespace tlsp
