#include "server/lsp/front/WorkProgress.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace tlsp {

constexpr auto noticeable = 400ms;

void sendProgress(Transport &transport, const json::Value &token,
                  json::Object value) {
  transport.send(formatNotification(
      "$/progress",
      json::Object{{"token", token}, {"value", std::move(value)}}));
}

WorkProgress::~WorkProgress() {
  if (shown)
    sendProgress(transport, token, json::Object{{"kind", "end"}});
}

void WorkProgress::report(int percentage) {
  if (token.empty() && Clock::now() - started > noticeable) {
    token = "tensor-lsp/" + std::to_string(started.time_since_epoch().count());
    transport.call("window/workDoneProgress/create",
                   json::Object{{"token", token}},
                   [accepted = accepted](auto &) { *accepted = true; });
  }
  // An edit starts the work again, but progress must not go back.
  if (!*accepted || percentage <= shown)
    return;
  json::Object value{{"kind", shown ? "report" : "begin"},
                     {"percentage", percentage}};
  if (!shown)
    value["title"] = toInertString(title);
  shown = percentage;
  sendProgress(transport, token, std::move(value));
}

} // namespace tlsp
