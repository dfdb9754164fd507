#ifndef TENSOR_LSP_SERVER_LSP_FRONT_WORKPROGRESS_H
#define TENSOR_LSP_SERVER_LSP_FRONT_WORKPROGRESS_H

#include "server/lsp/protocol/Transport.h"
#include <chrono>

namespace tlsp {

void sendProgress(Transport &transport, const llvm::json::Value &token,
                  llvm::json::Object value);

/// One stretch of work, shown in the editor once it has lasted a while, and
/// until this is destroyed.
class WorkProgress {
public:
  WorkProgress(Transport &transport, std::string title)
      : transport(transport), title(std::move(title)) {}
  WorkProgress(const WorkProgress &) = delete;
  ~WorkProgress();

  /// Call it often.
  void report(int percentage);

private:
  using Clock = std::chrono::steady_clock;

  Transport &transport;
  std::string title, token;
  Clock::time_point started = Clock::now();
  /// Set when the editor has accepted the token, which may be after the end.
  std::shared_ptr<bool> accepted = std::make_shared<bool>();
  std::optional<int> shown;
};

} // namespace tlsp

#endif
