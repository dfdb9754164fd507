#include "server/process/Channel.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Errno.h"
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace tlsp {

/// Each message follows its length.
constexpr size_t headerSize = sizeof(uint64_t);

Channel::~Channel() { close(socket); }

void Channel::send(StringRef message) {
  for (post(message); !outgoing.empty(); flush())
    wait(POLLOUT);
}

std::optional<std::string> Channel::receive() {
  while (true) {
    if (auto message = tryReceive(); message || closed)
      return message;
    wait(getPollRequest().events);
  }
}

void Channel::post(StringRef message) {
  char header[headerSize];
  support::endian::write64le(header, message.size());
  outgoing.append(header, headerSize).append(message);
  flush();
}

std::optional<std::string> Channel::tryReceive() {
  flush();
  fill();
  if (!hasMessage())
    return std::nullopt;
  size_t size = support::endian::read64le(&incoming[consumed]);
  std::string message = incoming.substr(consumed + headerSize, size);
  consumed += headerSize + size;
  if (consumed * 2 >= incoming.size())
    incoming = incoming.substr(std::exchange(consumed, 0));
  return message;
}

bool Channel::hasMessage() const {
  size_t size = incoming.size() - consumed;
  return size >= headerSize &&
         size - headerSize >= support::endian::read64le(&incoming[consumed]);
}

pollfd Channel::getPollRequest() const {
  return {socket, short(outgoing.empty() ? POLLIN : POLLIN | POLLOUT), 0};
}

void Channel::flush() {
  while (written < outgoing.size()) {
    ssize_t count = sys::RetryAfterSignal(
        -1, ::send, socket, &outgoing[written], outgoing.size() - written,
        MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN)
      return;
    // Any other failure means that nobody is left to read.
    written = count < 0 ? outgoing.size() : written + count;
  }
  std::string().swap(outgoing);
  written = 0;
}

void Channel::fill() {
  char block[1 << 16];
  while (!closed && !hasMessage()) {
    ssize_t count = sys::RetryAfterSignal(-1, ::recv, socket, &block[0],
                                          sizeof block, MSG_DONTWAIT);
    if (count < 0 && errno == EAGAIN)
      return;
    if (count <= 0)
      closed = true;
    else
      incoming.append(block, count);
  }
}

void Channel::wait(short events) const {
  pollfd request{socket, events, 0};
  poll(&request, 1, -1);
}

} // namespace tlsp
