#include "server/ide/Navigation.h"
#include "server/ide/CallHierarchy.h"
#include "server/ide/Rename.h"
#include "test/unit/ide/Opened.h"

using namespace tlsp;

/// The marks are all the references of the name at each cursor; the one at
/// `definition` defines it.
static void checkReferences(llvm::StringRef marked, size_t definition = 0) {
  Opened file(marked);
  for (Offset cursor : file.cursors) {
    std::vector<Range> found;
    for (Reference reference : findReferences(file.document, cursor))
      found.push_back(reference.range);
    EXPECT_EQ(found, file.ranges) << marked.str();
    EXPECT_EQ(findDefinitions(file.document, cursor).name,
              file.ranges[definition]);
  }
}

static std::string renameTo(llvm::StringRef name, llvm::StringRef marked) {
  Opened file(marked);
  return file.apply(tlsp::rename(file.document, file.cursors.at(0), name));
}

TEST(Navigation, FindsValuesWithinTheirScope) {
  checkReferences(R"(
func.func @f(%c: i1, «¦%x»: i32) -> i32 {
  %r = scf.if %c -> i32 {
    scf.yield «%¦x» : i32
  } else {
    %broken = arith.addi «%x¦»,
  }
  acme.use «%x»
  return %r : i32
}
func.func @g(%x: i32) -> i32 {
  return %x : i32
})");
}

TEST(Navigation, FindsBlocksSymbolsAndAliases) {
  checkReferences("func.func @f() {\n  cf.br «¦^end»\n«¦^end»:\n  return\n}",
                  1);
  checkReferences(
      "util.func «¦@f»() {\n  util.call «¦@f»() : () -> ()\n  util.return\n}");
  checkReferences(
      "«¦!t» = i32\nfunc.func private @f(«¦!t») -> «!t»\n// -----\n!t = f32");
}

TEST(Navigation, FollowsLocationsThroughAliases) {
  Opened file(R"(
func.func @f(%¦x: i32 loc("args.py":1:2)) -> i32 {
  %y = ¦arith.addi %x, %x : i32 loc(¦#both)
  return %y : i32 loc(¦"a\22b.py":9:1)
}
#inner = loc("model.py":12:4)
#both = loc(callsite("relu"(#inner) at "main.py":3:0)))");
  auto origins = [&](size_t index) {
    return findDefinitions(file.document, file.cursors[index]).origins;
  };
  EXPECT_THAT(origins(0), ElementsAre(FilePlace{"args.py", 1, 2}));
  EXPECT_THAT(origins(1), ElementsAre(FilePlace{"model.py", 12, 4},
                                      FilePlace{"main.py", 3, 0}));
  EXPECT_EQ(origins(2), origins(1));
  EXPECT_THAT(origins(3), ElementsAre(FilePlace{"a\"b.py", 9, 1}));
}

TEST(Rename, KeepsResultNumbersAndOtherScopes) {
  EXPECT_EQ(renameTo("both", R"(
func.func @f() -> f32 {
  %p:2 = acme.two : i32, f32
  return ¦%p#1 : f32 // %p
}
func.func private @g(%p: i32, %both: i32))"),
            R"(
func.func @f() -> f32 {
  %both:2 = acme.two : i32, f32
  return %both#1 : f32 // %p
}
func.func private @g(%p: i32, %both: i32))");
}

TEST(Rename, RefusesClashesAndBadNames) {
  constexpr llvm::StringRef text = R"(
func.func @f(%c: i1) {
  %outer = arith.constant 0 : i32
  scf.if %c {
    ¦%a = arith.constant 1 : i32
    scf.if %c {
      %inner = arith.constant 2 : i32
    }
  } else {
    %beside = arith.constant 3 : i32
  }
  return
})";
  for (const char *name : {"%c", "outer", "inner"})
    EXPECT_THAT(renameTo(name, text), HasSubstr("already used"));
  for (const char *name : {"", "1x", "a b", "a#1", "^a"})
    EXPECT_THAT(renameTo(name, text), StartsWith("error: "));
  EXPECT_THAT(renameTo("beside", text),
              HasSubstr("{\n    %beside = arith.constant 1"));
}

TEST(Rename, RenamesBlocksSymbolsAndAliases) {
  EXPECT_EQ(renameTo("^end", "func.func @f() {\n  cf.br ¦^b\n^b:\n  return\n}"),
            "func.func @f() {\n  cf.br ^end\n^end:\n  return\n}");
  EXPECT_EQ(
      renameTo("a b", "func.func ¦@f() {\n  call @f() : () -> ()\n  return\n}"),
      "func.func @\"a b\"() {\n  call @\"a b\"() : () -> ()\n  return\n}");
  EXPECT_THAT(
      renameTo("g", "func.func private ¦@f()\nfunc.func private @\"g\"()"),
      HasSubstr("already used"));
  EXPECT_EQ(renameTo("word", "!t = i32\nfunc.func private @f(¦!t)"),
            "!word = i32\nfunc.func private @f(!word)");
  EXPECT_THAT(renameTo("a.b", "¦!t = i32"), HasSubstr("dot"));
}

TEST(Rename, RenamesASymbolOfTheGenericForm) {
  EXPECT_THAT(renameTo("g", R"(
"func.func"() <{function_type = () -> (), sym_name = "f"}> ({
  "func.call"() <{callee = ¦@f}> : () -> ()
  "func.return"() : () -> ()
}) : () -> ())"),
              AllOf(HasSubstr("sym_name = \"g\""), HasSubstr("callee = @g")));
}

TEST(CallHierarchy, GroupsCallsByFunction) {
  Opened file(R"(
func.func private ¦@leaf()
util.func ¦@twice() {
  util.call «¦@leaf»() : () -> ()
  util.call «@leaf»() : () -> ()
  util.return
})");
  EXPECT_EQ(findCallable(file.document, file.cursors[2])->name, "leaf");
  std::vector<Calls> incoming =
                         findIncomingCalls(file.document, file.cursors[0]),
                     outgoing =
                         findOutgoingCalls(file.document, file.cursors[1]);
  ASSERT_EQ(incoming.size(), 1u);
  ASSERT_EQ(outgoing.size(), 1u);
  EXPECT_EQ(incoming[0].function.name, "twice");
  EXPECT_EQ(outgoing[0].function.name, "leaf");
  EXPECT_EQ(incoming[0].sites, file.ranges);
  EXPECT_EQ(outgoing[0].sites, file.ranges);
}
