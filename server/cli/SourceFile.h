// Reading users' files, and replacing them without ever damaging one. Errors
// do not name the file: the caller knows what the user calls it.

#ifndef TENSOR_LSP_SERVER_CLI_SOURCEFILE_H
#define TENSOR_LSP_SERVER_CLI_SOURCEFILE_H

#include "server/syntax/Range.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace tlsp::cli {

/// Without `.` components. Links are not followed.
std::string makeAbsolute(llvm::StringRef path);

/// Where a diff of these files applies: the nearest directory, from the current
/// one upwards, that holds them all. Neither `patch` nor `git apply` follows a
/// link, `..` or an absolute path.
std::string findPatchRoot(llvm::ArrayRef<llvm::StringRef> paths);
/// Names the file by `./` and its way from `root`, which suits `patch -p0`,
/// `patch -p1` and `git apply` alike.
std::string formatPatchHeader(llvm::StringRef path, llvm::StringRef root);

llvm::Error checkSize(uint64_t bytes, uint64_t limitMegabytes);

/// Reads a file, a pipe, or stdin for `-`, and refuses one past the limit.
llvm::Expected<std::string> readSource(llvm::StringRef path,
                                       uint64_t limitMegabytes);

/// Says what the bytes are, if they cannot be MLIR text.
llvm::Error checkIsText(llvm::StringRef bytes);

uint64_t hashSource(llvm::StringRef bytes);

/// Puts the edited text in the file's place in one step, with its mode and
/// owner, unless the file no longer has `oldHash`. `path` is not a symbolic
/// link. After an error the file is as it was.
llvm::Error editSource(llvm::StringRef path, uint64_t oldHash,
                       llvm::ArrayRef<TextEdit> edits);

} // namespace tlsp::cli

#endif
