#include "server/lsp/worker/WorkerState.h"
#include "server/lsp/protocol/Message.h"
#include "server/settings/Allowance.h"

using namespace llvm;

namespace tlsp {

WorkerState::WorkerState(WorkerSetup &setup, Workspace &workspace,
                         Channel &front)
    : setup(setup), client(setup.environment.client), watch(workspace.watch),
      front(&front), canonicalizer(workspace.context),
      document(workspace, setup.lines.getText()),
      linter(document, canonicalizer, setup.configuration.settings),
      reports(document) {}

void WorkerState::sendToEditor(StringRef method, const Reply &params,
                               bool isCall) const {
  if (isCall)
    send({.kind = Envelope::Kind::Call,
          .text = (method + " " + params.json).str()});
  else
    send({.kind = Envelope::Kind::Notification,
          .text = formatNotification(method, params)});
}

OpenDump *WorkerState::getDump() {
  if (!dump)
    dump = OpenDump::open(linter, setup.path);
  return dump.get();
}

Request WorkerState::makeRequest(const json::Object &params) {
  return {params,
          client,
          setup.uri,
          setup.path,
          setup.version,
          document,
          setup.lines,
          linter,
          reports,
          diagnostics,
          std::bind_front(&WorkerState::sendToEditor, this),
          std::bind_front(&WorkerState::getDump, this)};
}

uint32_t getJobMs(const WorkerSetup &setup) {
  const Limits &limits = setup.configuration.settings.limits;
  return getAllowedMs(limits, setup.lines.getText().size());
}

} // namespace tlsp
