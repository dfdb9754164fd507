// The folders of `--mlir-print-ir-tree-dir`, with a file for each section.

#ifndef TENSOR_LSP_SERVER_DUMP_DUMPTREE_H
#define TENSOR_LSP_SERVER_DUMP_DUMPTREE_H

#include "server/syntax/Range.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace tlsp {

/// The files, joined in the order in which the passes ran.
struct DumpTree {
  struct File {
    std::string path;
    Range range;
  };

  /// The tree that this file or folder is in, or else the one in this folder.
  /// It has no files if there is none. `ownText` stands for the file at `path`.
  static llvm::Expected<DumpTree>
  read(llvm::StringRef path, llvm::StringRef ownText, uint64_t limitMegabytes);

  const File &getFileAt(Offset offset) const;

  std::string text;
  std::vector<File> files;
};

} // namespace tlsp

#endif
