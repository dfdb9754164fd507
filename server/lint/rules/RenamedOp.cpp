#include "server/edit/TextEdits.h"
#include "server/edit/TextExcerpt.h"
#include "server/lint/TextContext.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {

static const StringMap<StringRef> newNames = {
    {"arith.maxf", "arith.maximumf"},
    {"arith.minf", "arith.minimumf"},
    {"arith.addui_carry", "arith.addui_extended"},
    {"bufferization.to_memref", "bufferization.to_buffer"},
    {"linalg.init_tensor", "tensor.empty"},
    {"linalg.pad_tensor", "tensor.pad"},
    {"linalg.tensor_collapse_shape", "tensor.collapse_shape"},
    {"linalg.tensor_expand_shape", "tensor.expand_shape"},
    {"llvm.mlir.null", "llvm.mlir.zero"},
    {"math.abs", "math.absf"},
    {"memref.buffer_cast", "bufferization.to_buffer"},
    {"memref.clone", "bufferization.clone"},
    {"memref.tensor_load", "bufferization.to_tensor"},
    {"scf.foreach_thread", "scf.forall"},
    {"scf.foreach_thread.perform_concurrently", "scf.forall.in_parallel"},
    {"tensor.pack", "linalg.pack"},
    {"tensor.unpack", "linalg.unpack"},
    {"tosa.div", "tosa.intdiv"},
    {"tosa.int_div", "tosa.intdiv"},
    {"transform.structured.tile", "transform.structured.tile_using_for"},
    {"transform.structured.tile_to_forall_op",
     "transform.structured.tile_using_forall"},
    {"vector.extractelement", "vector.extract"},
    {"vector.insertelement", "vector.insert"},
    {"vector.splat", "vector.broadcast"},
    {"vector.warp_execute_on_lane_0", "gpu.warp_execute_on_lane_0"},
};

/// Without the quotes of the generic form.
static Range getBareName(StringRef text, const Statement &statement) {
  Range name = statement.getOpNameRange();
  if (name.size() > 2 && name.in(text).starts_with("\""))
    return {name.begin + 1, name.end - 1};
  return name;
}

static StringRef findNewName(const Document &document, const Problem &problem) {
  if (!problem.statement || problem.statement->kind != Statement::Kind::Op)
    return "";
  StringRef text = document.getText();
  return newNames.lookup(getBareName(text, *problem.statement).in(text));
}

static bool parsesRenamed(const Document &document, Statement &statement,
                          Range name, StringRef newName) {
  Range whole = statement.getRange();
  std::string renamed = whole.in(document.getText()).str();
  renamed.replace(name.begin - whole.begin, name.size(), newName);
  return document.parseDetached(renamed, *statement.parent).error.empty();
}

/// The edits that leave only the renamed ops and their neighbours.
static std::vector<TextEdit> cutAround(const Document &document,
                                       Statement &section,
                                       ArrayRef<TextEdit> renames) {
  TextExcerpt excerpt(document, section);
  for (const TextEdit &edit : renames) {
    Statement &op = document.getStatementAt(edit.range.begin);
    excerpt.keep(op);
    for (Name &name : op.names)
      if (name.role == Name::Role::Result)
        for (NameRef use : document.findUses({&op, &name}))
          excerpt.keep(*use.statement);
  }
  // The value of an unparsed op must stay free to take any type.
  return excerpt.getCuts([&](NameRef value) -> std::string {
    if (value.statement->prototype)
      return "";
    return formatv("{0}:{1} = unknown.op\n",
                   value.getRange().in(document.getText()), value.name->number);
  });
}

/// Adds those of a section's `renames` that leave no error on the op or its
/// users, by their starts. They are tried together, since an op and its
/// terminator need each other.
static void findVerified(const Document &document, Statement &section,
                         ArrayRef<TextEdit> renames, const StringSet<> &known,
                         DenseSet<Offset> &verified) {
  std::vector<TextEdit> edits =
      mergeEdits(cutAround(document, section, renames), renames);
  std::string text = applyEdits(document.getText(), edits);
  Document renamed(document.getWorkspace(), text, document.getSplitRule());
  OffsetMap offsets(edits, 0);
  DenseMap<Statement *, Offset> ops;
  for (const TextEdit &edit : renames) {
    Offset begin = edit.range.begin;
    ops[&renamed.getStatementAt(offsets.toNew(begin))] = begin;
    verified.insert(begin);
  }
  auto blame = [&](Statement *statement) {
    auto op = ops.find(statement);
    if (op != ops.end())
      verified.erase(op->second);
    return op != ops.end();
  };
  for (const Problem &problem : renamed.getProblems())
    if (problem.statement && !blame(problem.statement) &&
        !known.contains(problem.message))
      for (Name &name : problem.statement->names)
        blame(renamed.findDefinition({problem.statement, &name}).statement);
}

static void check(TextContext &context) {
  const Document &document = context.document;
  std::vector<TextEdit> renames, parsing;
  for (const Problem &problem : context.problems) {
    StringRef newName = findNewName(document, problem);
    if (newName.empty())
      continue;
    Range name = getBareName(document.getText(), *problem.statement);
    renames.push_back({name, newName.str()});
    if (parsesRenamed(document, *problem.statement, name, newName))
      parsing.push_back(renames.back());
  }
  llvm::sort(parsing, [](auto &a, auto &b) { return a.range < b.range; });
  StringSet<> known;
  if (!parsing.empty())
    for (const Problem &problem : document.getProblems())
      known.insert(problem.message);
  DenseSet<Offset> verified;
  for (ArrayRef<TextEdit> rest = parsing; !rest.empty();) {
    Statement &section =
        document.getStatementAt(rest.front().range.begin).getSection();
    ArrayRef<TextEdit> inside = getEditsIn(rest, section.getRange());
    findVerified(document, section, inside, known, verified);
    rest = rest.drop_front(inside.size());
  }
  for (const auto &[name, newName] : renames) {
    Finding &finding = context.report(
        rules::renamedOp, name,
        formatv("'{0}' is now '{1}'", name.in(document.getText()), newName));
    if (verified.contains(name.begin))
      finding.fixes.push_back(
          {.title = "Rename to " + newName, .range = name, .text = newName});
    else
      finding.message += ", whose syntax differs";
  }
}

const Rule rules::renamedOp = {
    .name = "renamed-op",
    .severity = Severity::Error,
    .what = "An op under a name that MLIR has since changed.",
    .why = "MLIR says only that the op is unknown. Files from older releases "
           "are often a rename away from working.",
    .skips = "Ops that were removed with no single successor.",
    .fix = "Renames the op, where that is all it takes to parse and verify. "
           "Some also get their [new syntax](mistakes.md#old-syntax).",
    .example = R"mlir(
func.func @larger(%a: f32, %b: f32) -> f32 {
  %max = arith.maxf %a, %b : f32
  return %max : f32
})mlir",
    .fixedExample = R"mlir(
func.func @larger(%a: f32, %b: f32) -> f32 {
  %max = arith.maximumf %a, %b : f32
  return %max : f32
})mlir",
    .checkText = check,
    .explains =
        [](const Document &document, const Problem &problem) {
          return !findNewName(document, problem).empty();
        },
};

} // namespace tlsp
