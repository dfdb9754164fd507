#include "server/lsp/handlers/ShownFiles.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

using namespace tlsp;
namespace fs = llvm::sys::fs;

/// Made with the first file.
static llvm::SmallString<128> directory;

ShownFiles::ShownFiles() {
  fs::createUniquePath("tensor-lsp-%%%%%%%%%%%%%%%%", directory,
                       /*MakeAbsolute=*/true);
}

ShownFiles::~ShownFiles() { std::ignore = fs::remove_directories(directory); }

llvm::Expected<std::string> ShownFiles::write(llvm::StringRef text,
                                              llvm::StringRef extension) {
  llvm::SmallString<128> path;
  int descriptor = -1;
  std::error_code error =
      fs::create_directory(directory, /*IgnoreExisting=*/true, fs::owner_all);
  if (!error)
    error = fs::createUniqueFile(
        directory + "/tensor-lsp-%%%%%%%%." + extension, descriptor, path,
        fs::OF_None, fs::owner_read | fs::owner_write);
  if (error)
    return llvm::createFileError(directory, error);
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << text;
  out.close();
  error = out.error();
  out.clear_error();
  if (error)
    return llvm::createFileError(path, error);
  return std::string(path);
}
