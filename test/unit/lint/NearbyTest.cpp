// Early results, and the last check of one fix, in a large function.

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/edit/check/ExcerptCheck.h"
#include "server/lint/NearbyAnalysis.h"
#include "test/unit/lint/Lint.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;
using llvm::StringRef;

/// 300 KB: `%v1` to `%v5000`, each of `type` and made from the one before.
static std::string makeLarge(StringRef head, StringRef type,
                             StringRef middle = "", StringRef tail = "") {
  std::string text =
      "func.func @f(%a: tensor<4xf32>, %i: index, %m: memref<?xf32>) -> " +
      type.str() + " {\n" + head.str();
  for (int n = 1; n <= 5000; ++n)
    text += llvm::formatv("  %v{0} = arith.addf %v{1}, %v{1} fastmath<nnan> : "
                          "{2}\n{3}",
                          n, n - 1, type, n == 2500 ? middle : "");
  return text + tail.str() + "  return %v5000 : " + type.str() + "\n}\n";
}

static constexpr StringRef fixed = "tensor<4xf32>", open = "tensor<?xf32>";
static constexpr StringRef plainHead = "  %v0 = math.exp %a : tensor<4xf32>\n";
static constexpr StringRef castHead =
    "  %v0 = tensor.cast %a : tensor<4xf32> to tensor<?xf32>\n";
static constexpr StringRef castAndUse = R"(
  %any = tensor.cast %v2500 : tensor<4xf32> to tensor<?xf32>
  %item = tensor.extract %any[%i] : tensor<?xf32> // stays
  memref.store %item, %m[%i] : memref<?xf32>
)";

namespace {
struct Edited : Linted {
  explicit Edited(StringRef text) : Linted(text), reports(document) {
    reports.add(getEntry(), analyzeAll());
  }

  const ReportCache::Entry &getEntry() const { return reports.getAll().back(); }
  UnitReport analyzeAll() { return linter.analyze(*getEntry().unit, true); }

  void insertBefore(StringRef needle, StringRef added) {
    spot = text.find(needle);
    replace({spot, spot}, added);
    reports.update({spot, spot, Offset(spot + added.size())});
  }
  std::optional<UnitReport> analyzeNear() {
    EXPECT_TRUE(reports.wantsNearby(spot));
    return analyzeNearby(linter, getEntry(), findLinesNear(text, spot));
  }
  const ValueFact *find(const UnitReport &report, StringRef definition) const {
    return report.findFact(text.find(definition) - getEntry().range.begin);
  }

  /// Gives the number of findings.
  size_t expectAsInTheWhole() {
    UnitReport near = analyzeNear().value(), whole = analyzeAll();
    Range lines =
        findLinesNear(text, spot).shifted(-int64_t(getEntry().range.begin));
    llvm::erase_if(whole.findings, [&](Finding &finding) {
      return !lines.contains(finding.range);
    });
    for (Finding &finding : whole.findings)
      finding.fixes.clear();
    llvm::erase_if(whole.facts, [&](ValueFact &fact) {
      return !lines.contains(fact.definition);
    });
    EXPECT_TRUE(near.findings == whole.findings);
    EXPECT_TRUE(near.facts == whole.facts);
    return near.findings.size();
  }

  ReportCache reports;
  Offset spot = 0;
};
} // namespace

TEST(Nearby, FindsWhatTheWholeRunDoesButNoFixes) {
  Edited file(makeLarge(plainHead, fixed));
  file.insertBefore("  %v2501 =",
                    castAndUse.str() + "  %unused = math.exp %item : f32\n");
  EXPECT_EQ(file.expectAsInTheWhole(), 2u);
}

TEST(Nearby, KnowsOfUsesFarBelow) {
  Edited file(makeLarge(plainHead, fixed, "",
                        "  memref.store %late, %m[%i] : memref<?xf32>\n"));
  file.insertBefore("  %v2501 =",
                    "  %late = tensor.extract %a[%i] : tensor<4xf32>\n");
  EXPECT_EQ(file.expectAsInTheWhole(), 0u);
}

TEST(Nearby, FindsNoDeadCodeWhileAnErrorIsFarAway) {
  Edited file(
      makeLarge(plainHead, fixed, "", "  %bad = math.exp %typo : f32\n"));
  file.insertBefore("  %v2501 =", "  %tpyo = math.exp %a : tensor<4xf32>\n");
  EXPECT_EQ(file.expectAsInTheWhole(), 0u);
}

TEST(Nearby, SeesCalleesAndAliases) {
  Edited file("!row = tensor<4xf32>\n"
              "func.func private @g(!row) -> tensor<?xf32>\n" +
              makeLarge(plainHead, fixed));
  file.insertBefore("  %v2501 =",
                    "  %r = func.call @g(%a) : (!row) -> tensor<?xf32>\n"
                    "  %unused = math.exp %r : tensor<?xf32>\n");
  EXPECT_EQ(file.expectAsInTheWhole(), 1u);
}

TEST(Nearby, CarriesATypeFromFarAbove) {
  Edited file(makeLarge(castHead, open));
  file.insertBefore("  %v2501 =", "  %new = math.exp %v2500 : tensor<?xf32>\n");
  UnitReport near = file.analyzeNear().value();
  EXPECT_EQ(file.find(near, "%new")->foldedType, fixed);
}

TEST(Nearby, KeepsATypeThatOnlyWeKnowFromTheCanonicalizer) {
  Edited file(makeLarge(castHead, open, R"(
  %item = tensor.extract %v2500[%i] : tensor<?xf32>
  memref.store %item, %m[%i] : memref<?xf32>
)"));
  file.insertBefore("  %v2501 =", "\n");
  UnitReport near = file.analyzeNear().value();
  EXPECT_EQ(file.find(near, "%v2500")->foldedType, fixed);
  EXPECT_TRUE(file.find(near, "%v2500")->foldedTypeIsOurs);
  EXPECT_TRUE(near.findings.empty());
}

TEST(Nearby, GivesNothingBehindAnEditThatMayHaveChangedTheType) {
  Edited file(makeLarge(castHead, open));
  file.insertBefore("  %v7 =", "\n");
  file.insertBefore("  %v2501 =", "\n");
  EXPECT_FALSE(file.analyzeNear());
}

/// Renames `%item`, or only its definition, in a draft that changes nothing.
static bool passesRenaming(StringRef tail, StringRef newName,
                           StringRef alsoRemoved = "") {
  Linted file(makeLarge(plainHead, fixed, castAndUse, tail));
  Offset definition = file.text.find("%item"), use = file.text.find("%item,");
  std::vector<TextEdit> edits = {{{definition, definition + 5}, newName.str()},
                                 {{use, use + 5}, newName.str()}};
  if (Offset at = file.text.find(alsoRemoved); !alsoRemoved.empty())
    edits.insert(edits.begin() + 1,
                 TextEdit{{at, Offset(at + alsoRemoved.size())}});
  Statement &unit = *file.document.getUnits().front();
  Draft draft(unit.op, file.document.getStatementAt(definition).op);
  bool passes = passesInExcerpt(file.document, edits, draft);
  EXPECT_EQ(passes,
            !llvm::errorToBool(checkEdits(file.document, edits, &draft)));
  return passes;
}

TEST(ExcerptCheck, AgreesWithTheWholeCheck) {
  EXPECT_TRUE(passesRenaming("", "%renamed"));
  EXPECT_FALSE(passesRenaming("", "%renamed", "// stays"));
  EXPECT_FALSE(passesRenaming("", "%v100"));
  EXPECT_FALSE(passesRenaming("", "%v4000"));
  EXPECT_FALSE(passesRenaming("  %far = math.exp %item : f32\n", "%renamed"));
  EXPECT_FALSE(passesRenaming("  my.use %item\n", "%renamed"));
  EXPECT_FALSE(passesRenaming("  scf.execute_region {\n"
                              "    %renamed = arith.constant 1 : i32\n"
                              "    scf.yield\n"
                              "  }\n",
                              "%renamed"));
}

TEST(ExcerptCheck, SeesTheFarCallersOfAChangedFunction) {
  auto passesRetyping = [](StringRef tail) {
    Linted file("func.func private @g(%x: f32) {\n  return\n}\n" +
                makeLarge(plainHead, fixed, "", tail) +
                "// -----\nfunc.func private @g()\n");
    mlir::Operation *callee = file.document.getUnits().front()->op;
    Draft draft(callee);
    mlir::Type wide = mlir::Float64Type::get(callee->getContext());
    auto copy = llvm::cast<mlir::FunctionOpInterface>(draft.getRoot());
    copy.setType(mlir::FunctionType::get(callee->getContext(), wide, {}));
    copy.getArgument(0).setType(wide);
    Offset at = file.text.find("f32");
    return passesInExcerpt(file.document, TextEdit{{at, at + 3}, "f64"}, draft);
  };
  EXPECT_TRUE(passesRetyping(""));
  EXPECT_FALSE(passesRetyping("  %one = arith.constant 1.0 : f32\n"
                              "  call @g(%one) : (f32) -> ()\n"));
}

TEST(RenamedOp, IsJudgedWithItsFarNeighbours) {
  auto describe = [](StringRef userType) {
    return Linted(
               makeLarge(plainHead.str() + "  %far = my.op\n", fixed,
                         "  %max = arith.maxf %far, %far : f32\n",
                         "  %use = math.exp %max : " + userType.str() + "\n"),
               selecting({"renamed-op"}))
        .describe();
  };
  EXPECT_THAT(describe("f32"), ElementsAre(testing::EndsWith("maximumf'")));
  EXPECT_THAT(describe("f64"), ElementsAre(HasSubstr("whose syntax differs")));
}

TEST(ExcerptCheck, PassesAQuickFix) {
  Linted file(makeLarge(plainHead, fixed, castAndUse));
  EXPECT_THAT(file.fix(), HasSubstr("\n\n  %item = tensor.extract %v2500[%i] : "
                                    "tensor<4xf32> // stays\n"));
}
