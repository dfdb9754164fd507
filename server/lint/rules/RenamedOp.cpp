#include "server/edit/TextEdits.h"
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

/// Those of `renames` that leave no error on the op or its users, by their
/// starts. They are tried together, since an op and its terminator need each
/// other.
static DenseSet<Offset> findVerified(const Document &document,
                                     ArrayRef<TextEdit> renames) {
  DenseSet<Offset> verified;
  if (renames.empty())
    return verified;
  auto getSection = [&](const TextEdit &edit) {
    return document.getStatementAt(edit.range.begin).getSection().getRange();
  };
  Range part = {getSection(renames.front()).begin,
                getSection(renames.back()).end};
  std::string text = applyEdits(document.getText(), part, renames);
  Document renamed(document.getWorkspace(), text);
  DenseMap<Statement *, Offset> ops;
  int64_t shift = -int64_t(part.begin);
  for (const TextEdit &edit : renames) {
    ops[&renamed.getStatementAt(edit.range.begin + shift)] = edit.range.begin;
    verified.insert(edit.range.begin);
    shift += int64_t(edit.text.size()) - edit.range.size();
  }
  auto blame = [&](Statement *statement) {
    auto op = ops.find(statement);
    if (op != ops.end())
      verified.erase(op->second);
    return op != ops.end();
  };
  StringSet<> known;
  for (const Problem &problem : document.getProblems())
    known.insert(problem.message);
  for (const Problem &problem : renamed.getProblems())
    if (problem.statement && !blame(problem.statement) &&
        !known.contains(problem.message))
      for (Name &name : problem.statement->names)
        blame(renamed.findDefinition({problem.statement, &name}).statement);
  return verified;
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
  DenseSet<Offset> verified = findVerified(document, parsing);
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
    .fix = "Renames the op, where that is all it takes to parse and verify.",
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
