// The right results of the files in test/cases.

#include "test/unit/lint/Lint.h"

namespace tlsp {
namespace {

std::string readCase(llvm::StringRef name) {
  return readTestFile("cases/" + name + ".mlir");
}

std::string replaced(std::string text, llvm::StringRef from,
                     llvm::StringRef to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(Cases, EditKeepsMyText) {
  Linted linted(readCase("folds/edit-keeps-my-text"));
  EXPECT_THAT(linted.listRules(), ElementsAre("foldable-cast"));
  std::string fixed =
      replaced(replaced(linted.text,
                        "  %loose = tensor.cast %tokens : tensor<8x16xf32> to "
                        "tensor<?x16xf32>\n",
                        ""),
               "%loose, %keys : tensor<?x16", "%tokens, %keys : tensor<8x16");
  EXPECT_EQ(linted.fix(), fixed);
  EXPECT_EQ(linted.fixAll(), fixed);
  EXPECT_EQ(linted.apply(canonicalize(linted.linter)), fixed);
}

TEST(Cases, MemRefIgnoredOperands) {
  Linted linted(readCase("folds/memref-ignored-operands"));
  EXPECT_THAT(linted.describe(),
              ElementsAre(HasSubstr("%open_table folds into memref.store")));
  EXPECT_TRUE(linted.getFact("%open_table").uses.at(0).folds);
  EXPECT_FALSE(linted.getFact("%open_row").uses.at(0).folds);
  EXPECT_FALSE(linted.getFact("%ranked").uses.at(0).folds);
  EXPECT_EQ(linted.getFact("%open_row").foldedType, "memref<16xf32>");
}

TEST(Cases, PackKeepsAttributes) {
  Linted linted(readCase("folds/pack-keeps-attributes"));
  EXPECT_THAT(linted.listRules(),
              ElementsAre("foldable-cast", "foldable-cast"));
  llvm::StringRef header = "func.func @pack_rows";
  std::string fixed = linted.fixAll();
  llvm::StringRef code = llvm::StringRef(fixed).split(header).second;
  EXPECT_EQ(code.count("cast"), 0u);
  EXPECT_EQ(code.count("inner_tiles = [16, 2]"), 2u);
  EXPECT_EQ(code.count("{schedule = \"wide\"}"), 2u);
  EXPECT_EQ(Linted(linted.fix()).fix(), fixed);
}

TEST(Cases, PackOldSpelling) {
  Linted linted(readCase("folds/pack-old-spelling"));
  EXPECT_THAT(linted.describe(),
              ElementsAre("renamed-op: 'tensor.pack' is now 'linalg.pack'"));
  EXPECT_THAT(Linted(linted.fix()).listRules(), ElementsAre("foldable-cast"));
  EXPECT_THAT(linted.fixAll(),
              AllOf(HasSubstr("= linalg.pack"), HasSubstr("into %tiles")));
}

TEST(Cases, PadCastsBack) {
  Linted linted(readCase("folds/pad-casts-back"));
  EXPECT_THAT(linted.listRules(), ElementsAre("static-shape"));
  EXPECT_EQ(linted.getFact("%framed").foldedType, "tensor<?x34xf32>");
  EXPECT_THAT(linted.fix(),
              AllOf(HasSubstr("tensor<?x28xf32> to tensor<?x34xf32>"),
                    HasSubstr("tensor<?x34xf32> to tensor<?x?xf32>"),
                    HasSubstr("// the border colour")));
}

TEST(Cases, TensorFolders) {
  Linted linted(readCase("folds/tensor-folders"));
  for (auto [name, constant] : {std::pair{"%width", "12"},
                                {"%depth", "3"},
                                {"%third", "5"},
                                {"%bounds", "dense<[10, 20]>"},
                                {"%same", "dense<9>"},
                                {"%part", "dense<7>"},
                                {"%fours", "dense<4>"}})
    EXPECT_EQ(linted.getFact(name).constant, constant);
  EXPECT_EQ(linted.getFact("%again").replacement, "%flat");
  EXPECT_EQ(linted.getFact("%again", "@expand_of").replacement, "%grid");
  EXPECT_EQ(linted.getFact("%whole").replacement, "%fresh");
  EXPECT_EQ(linted.getFact("%noop").replacement, "%line");
  EXPECT_TRUE(linted.getFact("%copy") == ValueFact());
}

TEST(Cases, OrdinaryFilesAreClean) {
  for (std::string name : {"banner-comment", "bom", "ir-dump-one-function",
                           "ir-dump", "latin1", "lone-cr"})
    EXPECT_THAT(Linted(readCase("ordinary-files/" + name)).describe(),
                IsEmpty())
        << name;
}

TEST(Cases, ErrorsStandOnTheirText) {
  for (auto [name, place] : {std::pair{"foreign-loc", "return"},
                             {"stale-own-location", "return"},
                             {"utf16-columns", "%z"}}) {
    Linted linted(readCase(std::string("ordinary-files/") + name));
    std::vector<Finding> findings = linted.linter.checkAll();
    ASSERT_EQ(findings.size(), 1u) << name;
    EXPECT_EQ(findings[0].range.in(linted.text).str(), place);
  }
}

} // namespace
} // namespace tlsp
