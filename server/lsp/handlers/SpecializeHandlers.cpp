// "Set this size...": the editor asks the user for a number, and then us for
// the edits.

#include "server/lsp/handlers/SpecializeHandlers.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/specialize/Specialize.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {

static Expected<Reply> specializeRequest(const Request &request,
                                         Offset offset) {
  std::vector<std::string> settings;
  json::Path::Root root;
  if (const json::Value *set = request.params.get("set");
      !set || !json::fromJSON(*set, settings, root))
    return makeError(ErrorCode::InvalidParams,
                     "set must be a list of NAME=VALUE");
  Statement *function =
      findFunction(request.document, request.document.getStatementAt(offset));
  if (!function)
    return createStringError("there is no function here");
  Expected<Specialized> result =
      specialize(request.linter, *function, settings);
  if (!result)
    return result.takeError();
  auto place = [&](const Note &note) -> std::string {
    return formatv("{0} (line {1})", note.message,
                   request.lines.getLine(note.range.begin) + 1);
  };
  if (result->refusal)
    return createStringError(place(*result->refusal));
  if (!all_of(result->edits,
              [](auto &edit) { return json::isUTF8(edit.text); }))
    return createStringError("this edit copies bytes that are not UTF-8; make "
                             "it on the command line");
  return Reply::stream([&](json::OStream &out) {
    out.object([&] {
      out.attribute("summary", toJsonString("Set " + join(settings, ", ")));
      request.toTextEdits(result->edits).writeAs(out, "edits");
      out.attributeArray("notes", [&] {
        for (const Note &note : result->notes)
          out.value(toJsonString(place(note)));
      });
    });
  });
}

Error declineToPrompt(const json::Object &argument) {
  return createStringError("this editor has no way to ask for the number; run "
                           "tensor-lsp specialize with --set '" +
                           argument.getString("name").value_or("NAME") + "=N'");
}

void addSpecialize(Features &features) {
  features.handlers.push_back({.method = "tensor-lsp/specialize",
                               .run = atPosition<specializeRequest>,
                               .forks = true});
}

} // namespace tlsp
