#include "server/ide/lit/StreamCapture.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace tlsp;

StreamCapture::StreamCapture(int descriptor, uint64_t maxSize)
    : stream(descriptor == STDOUT_FILENO ? llvm::outs() : llvm::errs()),
      descriptor(descriptor), original(dup(descriptor)),
      file(memfd_create("capture", MFD_ALLOW_SEALING)) {
  stream.flush();
  // It takes no memory until it is written, and a write past its end fails.
  std::ignore = ftruncate(file, maxSize);
  fcntl(file, F_ADD_SEALS, F_SEAL_GROW);
  dup2(file, descriptor);
}

std::optional<std::string> StreamCapture::finish() {
  stream.flush();
  off_t size = lseek(file, 0, SEEK_CUR);
  std::string text(std::max<off_t>(size, 0), 0);
  bool isWhole =
      !stream.has_error() && pread(file, text.data(), text.size(), 0) == size;
  stream.clear_error();
  dup2(original, descriptor);
  close(original);
  close(file);
  return isWhole ? std::optional(std::move(text)) : std::nullopt;
}
