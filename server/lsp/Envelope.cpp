#include "server/lsp/Envelope.h"
#include <cstring>

using namespace llvm;

namespace tlsp {
namespace {

/// Both ends are the same program, so plain data travels as its bytes.
template <typename... Plain>
std::string toBytes(const Plain &...values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char *>(&values), sizeof values), ...);
  return bytes;
}

/// Gives what follows them.
template <typename... Plain>
StringRef fromBytes(StringRef bytes, Plain &...values) {
  ((memcpy(&values, bytes.data(), std::min(sizeof values, bytes.size())),
    bytes = bytes.substr(sizeof values)),
   ...);
  return bytes;
}

} // namespace

std::string Envelope::pack() const {
  std::string message = toBytes(kind, ticket, number);
  message.append(text);
  return message;
}

Envelope Envelope::unpack(StringRef message) {
  Envelope envelope{};
  envelope.text =
      fromBytes(message, envelope.kind, envelope.ticket, envelope.number);
  return envelope;
}

std::string Update::pack() const {
  return Envelope{.kind = Envelope::Kind::Update, .text = toBytes(*this)}
      .pack();
}

Update Update::unpack(const Envelope &envelope) {
  Update update{};
  fromBytes(envelope.text, update);
  return update;
}

std::string packCasualty(const Casualty &casualty) {
  std::string text = toBytes(casualty.phase, casualty.key, casualty.offset) +
                     casualty.rewrite + '\0' + casualty.cause;
  return Envelope{.kind = Envelope::Kind::Casualty, .text = text}.pack();
}

Casualty unpackCasualty(const Envelope &envelope) {
  Casualty casualty{};
  std::tie(casualty.rewrite, casualty.cause) =
      fromBytes(envelope.text, casualty.phase, casualty.key, casualty.offset)
          .split('\0');
  return casualty;
}

} // namespace tlsp
