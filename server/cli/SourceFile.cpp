#include "server/cli/SourceFile.h"
#include "server/edit/TextEdits.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace tlsp::cli {

/// Offsets have 32 bits, whatever the settings say.
constexpr uint64_t largestMegabytes = 4095;

std::string makeAbsolute(StringRef path) {
  SmallString<256> absolute = path;
  std::ignore = fs::make_absolute(absolute);
  sys::path::remove_dots(absolute);
  return std::string(absolute);
}

/// The name given to stdin need not exist.
static std::string resolve(StringRef path) {
  SmallString<256> real;
  if (fs::real_path(path, real))
    real = makeAbsolute(path);
  sys::path::remove_dots(real, /*remove_dot_dot=*/true);
  return std::string(real);
}

std::string findPatchRoot(ArrayRef<StringRef> paths) {
  std::string root = resolve(".");
  for (StringRef path : paths)
    while (root.size() > 1 && !resolve(path).starts_with(root + "/"))
      root = sys::path::parent_path(root).str();
  return root;
}

static std::string quoteForPatch(const std::string &name) {
  auto isSpecial = [](unsigned char c) {
    return c < ' ' || c == '"' || c == '\\' || c == 0x7f;
  };
  if (none_of(name, isSpecial) && !name.ends_with(' '))
    return name;
  std::string quoted;
  raw_string_ostream out(quoted);
  out << '"';
  out.write_escaped(name) << '"';
  return quoted;
}

std::string formatPatchHeader(StringRef path, StringRef root) {
  std::string name =
      quoteForPatch("." + resolve(path).substr(root.rtrim('/').size()));
  // Without a tab behind it, `patch` ends a name at its first space.
  name += StringRef(name).contains(' ') ? "\t\n" : "\n";
  return "--- " + name + "+++ " + name;
}

Error checkSize(uint64_t bytes, uint64_t limitMegabytes) {
  limitMegabytes = std::min(limitMegabytes, largestMegabytes);
  if (bytes <= limitMegabytes << 20)
    return Error::success();
  return createStringError(
      formatv("larger than the limit of {0} MB ('limits.fileMegabytes')",
              limitMegabytes));
}

static Expected<std::string> readAll(fs::file_t file, uint64_t limitMegabytes) {
  fs::file_status status;
  if (std::error_code code = fs::status(file, status))
    return errorCodeToError(code);
  if (Error error = checkSize(status.getSize(), limitMegabytes))
    return error;
  std::string bytes;
  bytes.reserve(status.getSize());
  char block[1 << 16];
  while (true) {
    Expected<size_t> count = fs::readNativeFile(file, block);
    if (!count)
      return count.takeError();
    if (*count == 0)
      return bytes;
    // A pipe has no size until it has been read.
    if (Error error = checkSize(bytes.size() + *count, limitMegabytes))
      return error;
    bytes.append(block, *count);
  }
}

Expected<std::string> readSource(StringRef path, uint64_t limitMegabytes) {
  if (path == "-")
    return readAll(fs::getStdinHandle(), limitMegabytes);
  Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  scope_exit close([&] { std::ignore = fs::closeFile(*file); });
  return readAll(*file, limitMegabytes);
}

Error checkIsText(StringRef bytes) {
  if (hasUTF16ByteOrderMark({bytes.data(), bytes.size()}))
    return createStringError(
        "UTF-16 text, which MLIR cannot read; save it as UTF-8");
  // MLIR's lexer passes over a stray NUL, so one alone proves nothing.
  if (bytes.take_front(4096).count('\0') > 2)
    return createStringError(
        "binary data or UTF-16, not MLIR text or bytecode");
  return Error::success();
}

uint64_t hashSource(StringRef bytes) { return xxh3_64bits(bytes); }

static std::error_code writeLike(int descriptor, const fs::file_status &old,
                                 StringRef text) {
  raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  out << text;
  out.flush();
  if (std::error_code code = out.error()) {
    out.clear_error();
    return code;
  }
  // Only root may give a file away, but others may still keep its group.
  if (fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup()))
    std::ignore = fs::changeFileOwnership(descriptor, -1, old.getGroup());
  if (std::error_code code = fs::setPermissions(descriptor, old.permissions()))
    return code;
  // Some file systems report a full disk only now.
  return fsync(descriptor) ? errnoAsErrorCode() : std::error_code();
}

static Expected<std::string> readUnchanged(StringRef path, uint64_t oldHash) {
  Expected<std::string> bytes = readSource(path, largestMegabytes);
  if (bytes && hashSource(*bytes) != oldHash)
    return createStringError("it has changed since it was read");
  return bytes;
}

Error editSource(StringRef path, uint64_t oldHash, ArrayRef<TextEdit> edits) {
  fs::file_status old;
  if (std::error_code code = fs::status(path, old))
    return errorCodeToError(code);
  // A rename would get past the file's own protection.
  if (!fs::can_write(path) || !(old.permissions() & fs::all_write))
    return createStringError("it is read-only");

  std::string text;
  if (Error error = readUnchanged(path, oldHash).moveInto(text))
    return error;
  text = applyEdits(text, edits);

  // Ctrl-C waits until the temporary file is gone.
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  scope_exit unblock([&] { sigprocmask(SIG_SETMASK, &before, nullptr); });

  // LLVM's own temporary files would expand a `%` in the directory's name.
  std::string temporary =
      (sys::path::parent_path(path) + "/.tensor-lsp-XXXXXX").str();
  int descriptor = mkstemp(temporary.data());
  if (descriptor < 0)
    return errorCodeToError(errnoAsErrorCode());
  scope_exit cleanUp([&] {
    close(descriptor);
    std::ignore = fs::remove(temporary);
  });
  if (std::error_code code = writeLike(descriptor, old, text))
    return errorCodeToError(code);
  if (Error error = readUnchanged(path, oldHash).takeError())
    return error;
  return errorCodeToError(fs::rename(temporary, path));
}

} // namespace tlsp::cli
