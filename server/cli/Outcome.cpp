#include "server/cli/Outcome.h"
#include "server/cli/Terminal.h"
#include <cstring>

using namespace llvm;

namespace tlsp::cli {

/// Calls `bytes` with the address and size of each piece, in a fixed order. A
/// sequence follows its length, so the same steps serve to read and to write.
template <typename OutcomeT, typename Bytes>
static void transfer(OutcomeT &outcome, Bytes bytes) {
  auto plain = [&](auto &...values) { (bytes(&values, sizeof values), ...); };
  auto sequence = [&](auto &values) {
    size_t size = values.size();
    plain(size);
    if constexpr (!std::is_const_v<OutcomeT>)
      values.resize(size);
    if (size)
      bytes(values.data(), size * sizeof values[0]);
  };
  plain(outcome.code, outcome.wasRead, outcome.fixed, outcome.uncheckedOps,
        outcome.changed, outcome.replaces, outcome.oldHash, outcome.isLast);
  sequence(outcome.text);
  sequence(outcome.report);
  sequence(outcome.messages);
  sequence(outcome.error);
  sequence(outcome.findings);
  sequence(outcome.replacement);
}

Outcome Outcome::failure(const Twine &message) {
  return {.code = Failure,
          .wasRead = false,
          .messages = formatError(message),
          .error = message.str()};
}

std::string Outcome::pack() const {
  std::string packed;
  transfer(*this, [&](const void *data, size_t size) {
    packed.append(static_cast<const char *>(data), size);
  });
  return packed;
}

Outcome Outcome::unpack(StringRef bytes) {
  Outcome outcome;
  transfer(outcome, [&](void *data, size_t size) {
    std::memcpy(data, bytes.data(), std::min(size, bytes.size()));
    bytes = bytes.substr(size);
  });
  return outcome;
}

} // namespace tlsp::cli
