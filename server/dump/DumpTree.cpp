#include "server/dump/DumpTree.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace tlsp;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;

/// `1_0_cse.mlir` follows file 1 of the op around its own, and is the first of
/// its own op. It is empty for any other name.
static llvm::SmallVector<unsigned> readCounts(StringRef path) {
  llvm::SmallVector<unsigned> counts;
  StringRef name = paths::filename(path);
  for (unsigned count; name.ends_with(".mlir") &&
                       !name.split('_').first.getAsInteger(10, count);
       name = name.split('_').second)
    counts.push_back(count);
  return counts;
}

/// The outermost op's folder; empty if `path` is not below one.
static StringRef findRoot(StringRef path) {
  constexpr int maxDepth = 8;
  StringRef root;
  for (int depth = 0; depth < maxDepth && paths::filename(path).contains('_');
       ++depth, path = paths::parent_path(path))
    if (paths::filename(path).starts_with("builtin_module_"))
      root = path;
  return root;
}

namespace {
struct Member {
  /// Each folder from the root down, with its count.
  std::vector<std::pair<std::string, unsigned>> place;
  std::string path;

  auto operator<=>(const Member &) const = default;
};
} // namespace

static Member describeMember(StringRef path) {
  Member member{.path = path.str()};
  llvm::SmallVector<unsigned> counts = readCounts(path);
  for (unsigned count : llvm::reverse(counts)) {
    path = paths::parent_path(path);
    member.place.insert(member.place.begin(),
                        {paths::filename(path).str(), count});
  }
  return member;
}

llvm::Expected<DumpTree> DumpTree::read(StringRef path, StringRef ownText,
                                        uint64_t limitMegabytes) {
  DumpTree tree;
  bool isFolder = fs::is_directory(path);
  StringRef root = findRoot(path);
  if (!isFolder && (root.empty() || readCounts(path).empty()))
    return tree;
  std::vector<Member> members;
  std::error_code code;
  for (fs::recursive_directory_iterator
           entry(root.empty() ? path : root, code, /*follow_symlinks=*/false),
       end;
       !code && entry != end; entry.increment(code))
    if (entry->type() == fs::file_type::regular_file &&
        !readCounts(entry->path()).empty())
      members.push_back(describeMember(entry->path()));
  if (code)
    return llvm::createFileError(path, code);
  llvm::sort(members);

  for (Member &member : members) {
    uint64_t size = 0;
    if ((code = fs::file_size(member.path, size)))
      return llvm::createFileError(member.path, code);
    if (tree.text.size() + size >
        std::min<uint64_t>(limitMegabytes << 20, INT32_MAX))
      return llvm::createStringError(
          "the dump's files are larger than limits.fileMegabytes (" +
          llvm::Twine(limitMegabytes) + " MB)");
    auto buffer = llvm::MemoryBuffer::getFile(member.path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/false,
                                              /*IsVolatile=*/true);
    if (!buffer)
      return llvm::createFileError(member.path, buffer.getError());
    Offset begin = tree.text.size();
    tree.text += member.path == path ? ownText : (*buffer)->getBuffer();
    // In the middle of a text, it would hide the header.
    if (StringRef(tree.text).substr(begin).starts_with(byteOrderMark))
      tree.text.replace(begin, byteOrderMark.size(), byteOrderMark.size(), ' ');
    tree.text += '\n';
    tree.files.push_back(
        {std::move(member.path), {begin, Offset(tree.text.size())}});
  }
  return tree;
}

const DumpTree::File &DumpTree::getFileAt(Offset offset) const {
  return *llvm::partition_point(
      files, [&](const File &file) { return file.range.end <= offset; });
}
