#include "server/lsp/protocol/Transport.h"
#include "server/lsp/protocol/JsonOutline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LSP/Logging.h"
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using llvm::lsp::Logger;

namespace tlsp {
namespace {

constexpr uint64_t maxMessageBytes = uint64_t(1536) << 20;
constexpr size_t maxHeaderBytes = 4096;
constexpr size_t largePacketBytes = 256 << 10;
constexpr size_t maxLoggedBytes = 64 << 10;
constexpr int pipeBytes = 1 << 20;
constexpr StringLiteral lengthField = "Content-Length:";

/// Just past the first blank line.
size_t findHeaderEnd(StringRef text) {
  for (size_t at = 0; (at = text.find('\n', at)) != StringRef::npos;) {
    StringRef rest = text.drop_front(++at);
    if (rest.consume_front("\r\n") || rest.consume_front("\n"))
      return text.size() - rest.size();
  }
  return StringRef::npos;
}

Message parseLogged(Packet packet) {
  ArrayRef<char> bytes = packet.getBytes().take_front(maxLoggedBytes);
  Logger::debug("<<< {0}", StringRef(bytes.data(), bytes.size()));
  return parseMessage(std::move(packet));
}

} // namespace

Transport::Transport(bool delimited, bool pretty)
    : delimited(delimited), pretty(pretty),
      outputFlags(fcntl(STDOUT_FILENO, F_GETFL)) {
  signal(SIGPIPE, SIG_IGN);
  fcntl(STDOUT_FILENO, F_SETFL, outputFlags | O_NONBLOCK);
  fcntl(STDIN_FILENO, F_SETPIPE_SZ, pipeBytes);
  fcntl(STDOUT_FILENO, F_SETPIPE_SZ, pipeBytes);
}

Transport::~Transport() {
  fcntl(STDOUT_FILENO, F_SETFL, outputFlags);
  constexpr int patienceMs = 2000;
  for (pollfd request{STDOUT_FILENO, POLLOUT, 0};
       !output.empty() && poll(&request, 1, patienceMs) > 0;)
    flush();
}

size_t Transport::read(MutableArrayRef<char> into) {
  pollfd request{STDIN_FILENO, POLLIN, 0};
  if (inputEnded || poll(&request, 1, 0) <= 0)
    return 0;
  ssize_t count =
      sys::RetryAfterSignal(-1, ::read, STDIN_FILENO, into.data(), into.size());
  inputEnded = count == 0 || (count < 0 && errno != EAGAIN);
  return std::max<ssize_t>(count, 0);
}

bool Transport::readMore() {
  char block[1 << 16];
  size_t count = read(block);
  input.erase(0, std::exchange(consumed, 0)).append(block, count);
  return count;
}

std::optional<Message> Transport::receive() {
  while (true) {
    if (auto message = delimited ? takeDelimited() : takeFramed())
      return message;
    if (packet || !readMore())
      return delimited && inputEnded ? takeDelimited() : std::nullopt;
  }
}

std::optional<Message> Transport::takeFramed() {
  if (!packet) {
    std::optional<Message> refusal = takeHeader();
    if (refusal || !packet)
      return refusal;
  }
  MutableArrayRef<char> bytes = packet->getBytes();
  StringRef buffered = getUnread().take_front(bytes.size() - filled);
  copy(buffered, bytes.begin() + filled);
  consumed += buffered.size();
  for (filled += buffered.size(); filled < bytes.size();) {
    size_t count = read(bytes.drop_front(filled));
    if (!count)
      return std::nullopt;
    filled += count;
  }
  filled = 0;
  return parseLogged(*std::exchange(packet, std::nullopt));
}

/// Starts `packet`, gives a refusal, or does neither for want of input.
std::optional<Message> Transport::takeHeader() {
  auto refuse = [&](ErrorCode code, const Twine &why) {
    skipping = true;
    return makeMalformed(code, why);
  };
  auto refuseSize = [&] {
    Message refusal =
        refuse(ErrorCode::InvalidRequest,
               formatv("the message is over the size limit of {0} MB",
                       maxMessageBytes >> 20));
    StringRef body = getUnread();
    refusal.id = findRequestId(body.take_front(body.find(lengthField)));
    owesId = body.empty();
    return refusal;
  };
  if (owesId)
    if (Message refusal = refuseSize(); refusal.id != nullptr)
      return refusal;
  while (true) {
    StringRef unread = getUnread().ltrim();
    size_t end = findHeaderEnd(unread);
    if (end == StringRef::npos && unread.size() <= maxHeaderBytes)
      return std::nullopt;
    StringRef header = end == StringRef::npos
                           ? unread.drop_back(maxHeaderBytes / 2)
                           : unread.take_front(end);
    size_t field =
        end == StringRef::npos ? end : header.rfind_insensitive(lengthField);
    // What is left of a message that was longer than its header said.
    StringRef stray = header.take_front(field);
    if (field == StringRef::npos || stray.contains('}')) {
      consumed = stray.end() - input.data();
      if (!skipping)
        return refuse(ErrorCode::ParseError,
                      "a message must start with a Content-Length header");
      continue;
    }
    consumed = header.end() - input.data();
    StringRef digits =
        header.substr(field + lengthField.size()).split('\n').first.trim();
    uint64_t size;
    if (digits.empty() || !all_of(digits, isDigit))
      return refuse(ErrorCode::ParseError, "Content-Length must be a number");
    if (digits.getAsInteger(10, size) || size > maxMessageBytes)
      return refuseSize();
    skipping = false;
    packet.emplace();
    if (size < largePacketBytes)
      packet->small.resize(size);
    else
      packet->large = std::make_unique<TextBuffer>(size);
    return std::nullopt;
  }
}

std::optional<Message> Transport::takeDelimited() {
  Packet whole;
  for (StringRef rest = getUnread(); rest.contains('\n') || inputEnded;) {
    auto [line, after] = rest.split('\n');
    rest = after;
    if (!line.ltrim().starts_with("//"))
      whole.small.append(line).push_back('\n');
    bool isLast = inputEnded && rest.empty();
    if (line.trim() != "// -----" && !isLast)
      continue;
    consumed = input.size() - rest.size();
    if (!StringRef(whole.small).trim().empty())
      return parseLogged(std::move(whole));
    if (isLast)
      break;
  }
  return std::nullopt;
}

void Transport::send(StringRef json) {
  std::string changed;
  if (!json::isUTF8(json))
    json = changed = json::fixUTF8(json);
  if (pretty) {
    if (Expected<json::Value> value = json::parse(json))
      json = changed = formatv("{0:2}\n", *value);
    else
      consumeError(value.takeError());
  }
  Logger::debug(">>> {0}", json.take_front(maxLoggedBytes));
  output.append("Content-Length: " + utostr(json.size()) + "\r\n\r\n");
  output.append(json);
  flush();
}

void Transport::flush() {
  while (written < output.size() && !outputEnded) {
    ssize_t count = sys::RetryAfterSignal(
        -1, ::write, STDOUT_FILENO, &output[written], output.size() - written);
    if (count < 0 && errno == EAGAIN)
      return;
    outputEnded = count < 0;
    written += count;
  }
  std::string().swap(output);
  written = 0;
}

void Transport::call(StringRef method, const Reply &params, Callback onResult) {
  send(formatCall(++lastCall, method, params));
  if (onResult)
    callbacks[lastCall] = std::move(onResult);
}

void Transport::handleResponse(const Message &response) {
  auto entry = callbacks.extract(response.id.getAsInteger().value_or(0));
  if (entry && response.result)
    entry.mapped()(*response.result);
}

std::array<pollfd, 2> Transport::getPollRequests() const {
  return {pollfd{inputEnded ? -1 : STDIN_FILENO, POLLIN, 0},
          pollfd{output.empty() ? -1 : STDOUT_FILENO, POLLOUT, 0}};
}

} // namespace tlsp
