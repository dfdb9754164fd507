#include "server/cli/SourceFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>

using namespace llvm;
using namespace tlsp::cli;

namespace {

/// What can happen to a file between its reading and its replacement.
class Replace : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(sys::fs::createUniqueDirectory("tensor-lsp", directory));
    path = (directory + "/a.mlir").str();
    std::ofstream(path) << "old";
  }
  void TearDown() override { std::filesystem::remove_all(directory.c_str()); }

  std::string replace() {
    return toString(editSource(path, hashSource("old"), {{{0, 3}, "new"}}));
  }
  std::string read() { return cantFail(readSource(path, 1)); }
  ptrdiff_t countFiles() {
    return std::distance(std::filesystem::directory_iterator(directory.c_str()),
                         {});
  }

  SmallString<128> directory;
  std::string path;
};

TEST_F(Replace, WritesAFileThatIsUnchanged) {
  EXPECT_EQ(replace(), "");
  EXPECT_EQ(read(), "new");
  EXPECT_EQ(countFiles(), 1);
}

TEST_F(Replace, KeepsAnEditOfTheSameSizeAndTime) {
  auto time = std::filesystem::last_write_time(path);
  std::ofstream(path) << "odd";
  std::filesystem::last_write_time(path, time);
  EXPECT_EQ(replace(), "it has changed since it was read");
  EXPECT_EQ(read(), "odd");
  EXPECT_EQ(countFiles(), 1);
}

TEST_F(Replace, DoesNotBringBackADeletedFile) {
  std::filesystem::remove(path);
  EXPECT_EQ(replace(), "No such file or directory");
  EXPECT_EQ(countFiles(), 0);
}

} // namespace
