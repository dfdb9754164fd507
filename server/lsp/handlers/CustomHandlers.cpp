// The requests and commands of docs/features.md.

#include "server/compiler/CompilerPasses.h"
#include "server/ide/ScopedEdit.h"
#include "server/ide/ShortText.h"
#include "server/ide/passes/OpenDump.h"
#include "server/ide/preview/BytecodeConversion.h"
#include "server/ide/preview/Dataflow.h"
#include "server/ide/preview/Explain.h"
#include "server/ide/preview/PassPreview.h"
#include "server/ide/preview/Pipeline.h"
#include "server/lsp/handlers/Handlers.h"
#include "server/lsp/handlers/SpecializeHandlers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::Expected;
using llvm::StringRef;
namespace json = llvm::json;

static Expected<std::optional<Offset>> findOffset(const Request &request,
                                                  const json::Object &params) {
  const json::Value *position = params.get("position");
  if (!position || position->getAsNull())
    return std::nullopt;
  return request.toOffset(position);
}

static Expected<std::vector<Explanation>>
runExplain(const Request &request, const json::Object &params) {
  auto offset = findOffset(request, params);
  if (!offset)
    return offset.takeError();
  StringRef scope = params.getString("scope").value_or("op");
  if (scope != "op" && scope != "function")
    return makeError(ErrorCode::InvalidParams,
                     R"(scope must be "op" or "function")");
  if (*offset && scope == "function")
    if (auto function = findFunctionAt(request.document, **offset); !function)
      return function.takeError();
  return explain(request.linter, *offset,
                 scope == "op" ? ExplainScope::Op : ExplainScope::Function,
                 &request.reports);
}

static std::string toText(const Request &request,
                          ArrayRef<Explanation> explanations) {
  std::string text;
  llvm::raw_string_ostream out(text);
  auto getLine = [&](Range range) {
    return request.lines.getLine(range.begin) + 1;
  };
  llvm::ListSeparator blankLine("\n");
  for (const Explanation &explanation : explanations) {
    out << blankLine << explanation.subject << ": "
        << count(explanation.steps.size() + explanation.omittedSteps, "step")
        << "\n";
    for (auto [index, step] : llvm::enumerate(explanation.steps))
      out << llvm::formatv("\nStep {0}: {1} on {2} (line {3})\n{4}", index + 1,
                           step.pattern, step.op, getLine(step.range),
                           step.diff);
    if (explanation.omittedSteps)
      out << "\nNot shown: " << count(explanation.omittedSteps, "step")
          << ".\n";
    for (const Note &reason : explanation.reasons)
      out << "\nLine " << getLine(reason.range) << ": " << reason.message
          << "\n";
    for (const std::string &reproducer : explanation.reproducers)
      out << "\nA file that reproduces it:\n" << reproducer;
  }
  return text;
}

static Expected<Reply> explainRequest(const Request &request) {
  auto explanations = runExplain(request, request.params);
  if (!explanations)
    return explanations.takeError();
  json::Array steps, reasons;
  unsigned omitted = 0;
  for (const Explanation &explanation : *explanations) {
    for (const ExplainedStep &step : explanation.steps)
      steps.push_back(json::Object{{"pattern", toJsonString(step.pattern)},
                                   {"op", toJsonString(step.op)},
                                   {"range", request.toJson(step.range)},
                                   {"diff", toJsonString(step.diff)},
                                   {"before", toJsonString(step.before)},
                                   {"after", toJsonString(step.after)}});
    for (const Note &reason : explanation.reasons)
      reasons.push_back(
          json::Object{{"range", request.toJson(reason.range)},
                       {"message", toJsonString(reason.message)}});
    omitted += explanation.omittedSteps;
  }
  return Reply(
      json::Object{{"subject", toJsonString(explanations->size() == 1
                                                ? explanations->front().subject
                                                : "the file")},
                   {"steps", std::move(steps)},
                   {"omittedSteps", omitted},
                   {"reasons", std::move(reasons)},
                   {"text", toJsonString(toText(request, *explanations))}});
}

static Expected<PassPreview> runPreview(const Request &request,
                                        const json::Object &params) {
  auto offset = findOffset(request, params);
  if (!offset)
    return offset.takeError();
  if (params.getBoolean("section") == true) {
    if (OpenDump *dump = request.getDump(); dump && *offset)
      return dump->previewSection(**offset);
    return llvm::createStringError("there is no section of a pass dump here");
  }
  StringRef pipeline = params.getString("pipeline").value_or("").trim();
  if (pipeline.empty())
    return previewCanonicalization(request.linter, *offset);
  return previewPipeline(request.linter, *offset, pipeline);
}

static Expected<Reply> previewRequest(const Request &request) {
  auto preview = runPreview(request, request.params);
  if (!preview)
    return preview.takeError();
  return Reply(json::Object{
      {"title", toJsonString(preview->title)},
      {"before", preview->before ? toJsonString(*preview->before) : nullptr},
      {"text", toJsonString(preview->text)},
      {"diff", toJsonString(preview->diff)},
      {"notes", json::Array(llvm::map_range(preview->notes, toJsonString))}});
}

static Expected<Reply> followRequest(const Request &request, Offset offset) {
  std::optional<StringRef> direction = request.params.getString("direction");
  if (direction != "previous" && direction != "next")
    return makeError(ErrorCode::InvalidParams,
                     R"(direction must be "previous" or "next")");
  OpenDump *dump = request.getDump();
  if (!dump)
    return llvm::createStringError("this file is no pass dump");
  Expected<OpenDump::Jump> jump = dump->follow(offset, direction == "next");
  if (!jump)
    return jump.takeError();
  auto [path, position] = jump->place;
  json::Object start{{"line", position.line}, {"character", position.column}};
  return Reply(json::Object{
      {"uri", path.empty() || path == request.path ? request.uri.str()
                                                   : toFileUri(path)},
      {"range", json::Object{{"start", json::Object(start)},
                             {"end", json::Object(start)}}},
      {"message", toJsonString(jump->message)}});
}

static Expected<Reply> passesRequest(const Request &request) {
  std::vector<CompilerOption> options;
  std::vector<PassName> passes;
  if (request.linter.compiler.isOn())
    options = listCompilerOptions(request.linter.settings);
  for (const CompilerOption &option : options)
    if (option.isPass && !mayReachOutside(option.name))
      passes.push_back({option.name, option.help});
  return streamObjects(options.empty() ? listPasses() : passes,
                       [](json::OStream &out, PassName pass) {
                         out.attribute("name", toJsonString(pass.name));
                         out.attribute("summary", toJsonString(pass.summary));
                       });
}

static Expected<Reply> rewriteRequest(const Request &request, Range range) {
  auto scope = parseEditScope(request.params.getString("scope").value_or(""));
  if (!scope)
    return makeError(ErrorCode::InvalidParams,
                     R"(scope must be "op", "selection", "function", "file" )"
                     R"(or "fixes")");
  auto result = computeScopedEdit(request.linter, *scope, range);
  if (!result)
    return result.takeError();
  json::Array notes;
  for (const Note &note : result->leftOut)
    notes.push_back(
        toJsonString(llvm::formatv("{0} (line {1})", note.message,
                                   request.lines.getLine(note.range.begin) + 1)
                         .str()));
  return Reply::stream([&](json::OStream &out) {
    out.object([&] {
      out.attribute("summary", toJsonString(result->summary));
      request.toTextEdits(result->edits).writeAs(out, "edits");
      out.attribute("notes", std::move(notes));
    });
  });
}

static json::Object toJson(const Request &request, const Dataflow::Node &node) {
  constexpr StringRef kinds[] = {"argument", "constant", "cast",
                                 "op",       "unknown",  "group"};
  json::Object object{{"kind", kinds[size_t(node.kind)]},
                      {"label", toJsonString(node.label)},
                      {"names", node.names},
                      {"range", request.toJson(node.range)},
                      {"folds", node.folds}};
  if (node.members.empty())
    return object;
  json::Array members;
  for (const Dataflow::Node &member : node.members)
    members.push_back(toJson(request, member));
  object["count"] = node.count;
  object["members"] = std::move(members);
  return object;
}

static Expected<Reply> dataflowRequest(const Request &request, Offset offset) {
  constexpr int64_t usualDepth = 3, maxDepth = 10;
  int64_t depth = request.params.getInteger("depth").value_or(usualDepth);
  std::optional<Dataflow> graph =
      getDataflow(request.document, getReports(request), offset,
                  std::clamp<int64_t>(depth, 0, maxDepth));
  if (!graph)
    return Reply(nullptr);
  auto orNull = [](StringRef text) {
    return text.empty() ? nullptr : toJsonString(text);
  };
  json::Array nodes, edges;
  for (auto [id, node] : llvm::enumerate(graph->nodes)) {
    json::Object object = toJson(request, node);
    object["id"] = id;
    nodes.push_back(std::move(object));
  }
  for (const Dataflow::Edge &edge : graph->edges)
    edges.push_back(json::Object{{"from", edge.from},
                                 {"to", edge.to},
                                 {"value", edge.value},
                                 {"type", toJsonString(edge.type)},
                                 {"foldedType", orNull(edge.foldedType)},
                                 {"constant", orNull(edge.constant)},
                                 {"folds", edge.folds}});
  return Reply(json::Object{{"focus", 0},
                            {"nodes", std::move(nodes)},
                            {"edges", std::move(edges)},
                            {"truncated", graph->truncated}});
}

static Expected<Reply> fromBytecode(const Request &request) {
  if (request.path.empty())
    return makeError(ErrorCode::InvalidParams, "uri must name a file");
  auto text =
      convertFromBytecode(request.document.getWorkspace(), request.path);
  if (!text)
    return text.takeError();
  return Reply(json::Object{{"output", toJsonString(*text)}});
}

static Expected<Reply> toBytecode(const Request &request) {
  auto bytes = convertToBytecode(
      request.document, request.path.empty() ? request.uri : request.path);
  if (!bytes)
    return bytes.takeError();
  return Reply(json::Object{{"output", llvm::encodeBase64(*bytes)}});
}

static Expected<Reply> executeCommand(const Request &request) {
  std::optional<StringRef> command = request.params.getString("command");
  const json::Array *arguments = request.params.getArray("arguments");
  const json::Object *params = arguments && !arguments->empty()
                                   ? arguments->front().getAsObject()
                                   : nullptr;
  if (params && (command == runCommand || command == showReproducerCommand)) {
    auto offset = request.toOffset(params->get("position"));
    if (!offset)
      return offset.takeError();
    return (command == runCommand ? showRun : showReproducer)(request, *offset);
  }
  if (params && command == setSizeCommand)
    return declineToPrompt(*params);
  if (params && command == showTraceCommand) {
    auto explanations = runExplain(request, *params);
    if (!explanations)
      return explanations.takeError();
    return showText(request, toText(request, *explanations));
  }
  if (!params || command != showPreviewCommand)
    return makeError(ErrorCode::InvalidParams,
                     "the commands are " + showPreviewCommand + ", " +
                         showTraceCommand + ", " + showReproducerCommand +
                         " and " + runCommand +
                         ", each with one object as its argument");
  auto preview = runPreview(request, *params);
  if (!preview)
    return preview.takeError();
  std::string text = preview->title + "\n";
  for (const std::string &note : preview->notes)
    text += note + "\n";
  return showText(request, text + "\n" +
                               (preview->diff.empty() ? "Nothing changes.\n"
                                                      : preview->diff));
}

void tlsp::addCustomRequests(Features &features) {
  using Scope = Handler::Scope;
  auto addForked = [&](StringRef method, auto *run,
                       Scope scope = Scope::Document) {
    features.handlers.push_back(
        {method, run, scope, Handler::Folds::None, /*forks=*/true});
  };
  addForked("tensor-lsp/explain", explainRequest);
  addForked("tensor-lsp/preview", previewRequest);
  addForked("tensor-lsp/rewrite", inRange<rewriteRequest>);
  addForked("tensor-lsp/passes", passesRequest);
  addForked("mlir/convertFromBytecode", fromBytecode, Scope::AnyDocument);
  addForked("mlir/convertToBytecode", toBytecode);
  addForked("workspace/executeCommand", executeCommand);
  features.handlers.push_back(
      {"tensor-lsp/followOp", atPosition<followRequest>});
  features.handlers.push_back({"tensor-lsp/dataflow",
                               atPosition<dataflowRequest>, Scope::Document,
                               Handler::Folds::InRange});
  features.capabilities["executeCommandProvider"] = json::Object{
      {"commands",
       json::Array{showPreviewCommand, showTraceCommand, showReproducerCommand,
                   runCommand, setSizeCommand}}};
}
