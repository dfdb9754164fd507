#include "server/ide/CodeLens.h"
#include "server/ide/Outline.h"
#include "server/ide/passes/OpenDump.h"
#include "test/unit/ide/Opened.h"

namespace tlsp {
namespace {

std::string after(const std::string &pass, const std::string &ir) {
  return "// -----// IR Dump After Pass (" + pass + ") //----- //\n" + ir +
         "\n";
}

std::string inFunction(const std::string &body) {
  return "acme.func @f(%x: !acme.t) {\n" + body + "}\n";
}

std::vector<std::string> summarize(const std::string &text) {
  Dump dump(text, {});
  std::vector<std::string> summaries;
  for (unsigned index = 0; index < dump.sections.size(); ++index) {
    summaries.push_back(dump.summarize(index));
    EXPECT_EQ(dump.hasChanged(index), dump.compare(index).changed);
  }
  return summaries;
}

std::string compare(const std::string &before, const std::string &now) {
  return summarize(after("a", before) + after("b", now))[1];
}

struct OpenedDump : Opened {
  using Opened::Opened;
  std::vector<std::string> getHistory() {
    return dump->describeHistory(cursors[0], {});
  }
  std::string follow(size_t cursor, bool isForward) {
    auto jump = dump->follow(cursors[cursor], isForward);
    return jump ? std::to_string(jump->place.position.line + 1)
                : toString(jump.takeError());
  }

  std::unique_ptr<OpenDump> dump = OpenDump::open(linter, "");
};

TEST(Dump, ReadsTheHeadersOfEachVersion) {
  for (llvm::StringRef title :
       {"After CSE (cse)", "After cse", "Before CSE Failed (cse)",
        "After (anonymous namespace)::CSE (cse) ('func.func' operation: @f)",
        "After CSEPass: cse{a=(b) c} ('builtin.module' operation)"})
    EXPECT_EQ(PassHeader(title).pass.str(), "cse");
}

TEST(Dump, BlamesNoPassForWhatIsCutOff) {
  EXPECT_EQ(compare(inFunction("  acme.a\n  acme.b\n"),
                    "acme.func @f(%x: !acme.t) {\n  acme.a"),
            "cut off, so not compared");
}

TEST(Dump, NamesAndAliasesAreNoChange) {
  EXPECT_EQ(
      compare("#a = #acme.x<1>\n#b = [#a, 2]\n" +
                  inFunction("  %0 = acme.a %x {k = #b}\n  acme.b %0\n"),
              inFunction(
                  "  %new = acme.a %x {k = [#acme.x<1>, 2]}\n  acme.b %new\n")),
      "no change");
  std::string same = inFunction("  acme.a %x {k = #map}\n");
  EXPECT_EQ(compare("#map = 1\n" + same, "#map = 2\n" + same), "1 op changed");
}

TEST(Dump, SeesChangesThatKeepEachLinesText) {
  auto withUse = [](const std::string &use) {
    return inFunction("  acme.use " + use + "\n  %a = acme.a\n  %b = acme.b\n");
  };
  EXPECT_EQ(compare(withUse("%a"), withUse("%b")), "1 op changed");
  EXPECT_THAT(compare(inFunction("  acme.if {\n    acme.a\n  } else {\n  }\n"),
                      inFunction("  acme.if {\n  } else {\n    acme.a\n  }\n")),
              StartsWith("the same ops"));
  EXPECT_THAT(compare(inFunction("  acme.a loc(\"a\")\n"),
                      inFunction("  acme.a loc(unknown)\n")),
              StartsWith("the same ops"));
}

TEST(Dump, NamesTheInlinerBesideThePassThatItRuns) {
  std::string called = after("cse", inFunction("  acme.call\n")),
              inlined = after("canonicalize", inFunction("  acme.a\n"));
  EXPECT_EQ(summarize(called + inlined)[1], "1 op added, 1 removed");
  EXPECT_EQ(
      summarize(called + inlined + after("inline", "module {\n}\n"))[1],
      "1 op added, 1 removed by canonicalize or by inline, which runs it");

  auto before = [](std::string section) {
    return section.replace(section.find("After"), 5, "Before");
  };
  std::string waiting = after("canonicalize", inFunction("  acme.call\n"));
  EXPECT_EQ(summarize(before(after("inline", "module {\n}\n")) +
                      before(waiting) + waiting + before(inlined))[3],
            "1 op added, 1 removed by inline");
}

TEST(Dump, CountsOpsAndNotTheirLines) {
  EXPECT_EQ(compare(inFunction("  acme.end\n"),
                    inFunction("  %0 = acme.switch %x\n  case 1 {\n"
                               "    %1 = tensor.cast %x\n  }\n  default {\n"
                               "  ^bb0(%y: i1):\n    acme.br ^bb1\n  ^bb1:\n"
                               "    yield\n  }\n  acme.end\n")),
            "4 ops added, 1 cast more");
}

TEST(Dump, TellsNamelessModulesApart) {
  auto holding = [](const std::string &name, const std::string &op) {
    return "module {\n  func.func @" + name + "() {\n    " + op + "\n  }\n}\n";
  };
  std::string first = "nothing earlier to compare with";
  EXPECT_THAT(summarize(after("a", holding("f", "acme.a")) +
                        after("a", holding("g", "acme.b")) +
                        "log.txt:3:1: warning: {\n" +
                        after("b", holding("f", "acme.a")) +
                        after("b", holding("g", "acme.c"))),
              ElementsAre(first, first, "no change", "1 op added, 1 removed"));
}

const std::string story =
    after("import", inFunction("  %0 = acme.a %x : !acme.t\n  acme.use %0\n")) +
    after("lower", inFunction("  %0 = acme.a %x : !acme.t\n  %1 = ¦acme.b %0 : "
                              "tensor<?xf32>\n  acme.use %1\n")) +
    after("idle", inFunction("  %0 = acme.a %x : !acme.t\n  %1 = acme.b %0 : "
                             "tensor<?xf32>\n  acme.use %1\n")) +
    after("infer", inFunction("  %0 = acme.a %x : !acme.t\n  %1 = ¦acme.b %0 : "
                              "tensor<4xf32>\n  acme.use %1\n")) +
    after("fold", inFunction("  %0 = ¦acme.a %x : !acme.t\n  acme.use %0\n"));

TEST(Dump, TellsTheStoryOfAnOp) {
  OpenedDump file(story);
  EXPECT_THAT(file.getHistory(),
              ElementsAre("Brought in by lower (section 2, line 10).",
                          "Type changed by infer (section 4, line 24) from "
                          "tensor<?xf32> to tensor<4xf32>.",
                          "Removed by fold (section 5, line 28)."));
  EXPECT_EQ(file.follow(0, true), "24");
  EXPECT_EQ(file.follow(1, false), "10");
  EXPECT_EQ(file.follow(1, true), "28");
  EXPECT_EQ(file.follow(0, false), "the op is new in this section");
  EXPECT_EQ(file.follow(2, false), "3");
  EXPECT_EQ(file.follow(2, true), "no later section changes the op");
}

TEST(Dump, LocationsDecideWhereThereAreAny) {
  auto getHistory = [](const std::string &first, const std::string &second,
                       const std::string &kept) {
    return OpenedDump(after("a", inFunction("  acme.a" + first + "\n  acme.a" +
                                            second + "\n")) +
                      after("b", inFunction("  ¦acme.a" + kept + "\n")))
        .getHistory()
        .front();
  };
  EXPECT_EQ(getHistory(" loc(\"1\")", " loc(\"2\")", " loc(\"2\")"),
            "There from the start (section 1, line 4).");
  EXPECT_EQ(
      getHistory("", "", ""),
      "There from the start (section 1, line 3); the match is uncertain.");
  EXPECT_EQ(OpenedDump(after("a", inFunction("  acme.a loc(\"1\")\n")) +
                       after("b", inFunction("  ¦acme.b loc(\"1\")\n")))
                .getHistory()
                .front(),
            "Brought in by b (section 2, line 8), in place of acme.a.");
}

TEST(Dump, TheOutlineNumbersAndMarksTheSections) {
  OpenedDump file(story);
  std::vector<Symbol> outline = getOutline(file.document, file.dump.get());
  EXPECT_EQ(outline.at(1).name, "2. After Pass (lower)");
  EXPECT_EQ(outline.at(2).name, "3. After Pass (idle): no change");
}

TEST(Dump, AliasesOfAnySizeAreQuick) {
  std::string aliases = "#a0 = 1\n";
  for (int level = 1; level < 200; ++level)
    aliases += llvm::formatv("#a{0} = [#a{1}, #a{1}]\n", level, level - 1);
  std::string text =
      after("a", aliases + inFunction("  acme.a {k = #a199}\n")) +
      after("b", inFunction("  acme.a\n"));
  EXPECT_LT(Dump(text, {}).getSides(1).before.size(), 10000u);
}

TEST(Reproducer, GetsALensThatPreviewsItsPipeline) {
  Opened file(R"mlir(func.func @f(%a: i32) {
  %dead = arith.addi %a, %a : i32
  return
}
{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(canonicalize{  top-down=true}))",
      disable_threading: false
    }
  }
#-})mlir");
  CodeLens lens = getCodeLenses(file.linter, file).at(0);
  EXPECT_THAT(
      cantFail(previewPipeline(file.linter, std::nullopt, lens.pipeline)).diff,
      HasSubstr("-    %dead = "));
}

} // namespace
} // namespace tlsp
