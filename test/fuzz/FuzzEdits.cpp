// However a program is laid out, commented and named, its canonicalization can
// be written as edits that pass the final check. The fuzzer does not choose the
// ops, as it would only find MLIR's own crashes.

#include "dialect/canonicalize/Canonicalizer.h"
#include "server/edit/EditBuilder.h"
#include "server/edit/plan/TokenMerge.h"
#include "server/syntax/Lexer.h"
#include "test/fuzz/Require.h"
#include "test/unit/TestWorkspace.h"
#include "llvm/ADT/StringMap.h"
#include <fuzzer/FuzzedDataProvider.h>

using namespace tlsp;
using llvm::StringRef;

static constexpr StringRef programs[] = {
    R"(!any = tensor<?x28xf32>
func.func @frame(%image: tensor<8x28xf32>) -> tensor<?x?xf32> {
  %black = arith.constant 0.0 : f32
  %border = arith.constant 3 : index
  %loose = tensor.cast %image : tensor<8x28xf32> to !any
  %framed = tensor.pad %loose low [ 1 , %border ] high [ 1 , %border ] {
  ^bb0(%row: index, %column: index):
    tensor.yield %black : f32
  } { tag = 1 } : !any to tensor<?x?xf32> loc("pad")
  return %framed : tensor<?x?xf32>
})",
    R"(func.func @choose(%a: i32, %n: index) -> (i32, i32) {
  %yes = arith.constant true
  %pair:2 = scf.if %yes -> ( i32 , i32 ) {
    %two = arith.constant 2 : i32
    %twice = arith.muli %two , %a : i32
    scf.yield %twice , %two : i32 , i32
  } else {
    scf.yield %a , %a : i32 , i32
  }
  %same , %sum = scf.for %i = %n to %n step %n iter_args ( %x = %a , %y = %pair#1 ) -> ( i32 , i32 ) {
    %twice = arith.addi %y , %pair#0 : i32
    scf.yield %x , %twice : i32 , i32
  }
  return %same , %sum : i32 , i32
})",
    R"(func.func @branch(%a: tensor<4xf32>, %c: i1) -> index {
  %no = arith.constant false
  cf.cond_br %no , ^never , ^join ( %a : tensor<4xf32> )
^never:
  cf.br ^join ( %a : tensor<4xf32> )
^join ( %t : tensor<4xf32> ):
  %any = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %zero = arith.constant 0 : index
  %size = tensor.dim %any , %zero : tensor<?xf32>
  vendor.use %size , %any
  return %size : index
})"};

static std::string disguise(StringRef program, FuzzedDataProvider &input) {
  StringRef lineBreak = input.PickValueInArray({"\n", "\r\n", "\r"});
  std::string text = input.ConsumeBool() ? "\xEF\xBB\xBF" : "";
  auto addComment = [&] {
    // The dot keeps it from being a split marker.
    text += " //.";
    for (char c : input.ConsumeRandomLengthString(6))
      text += isLineBreak(c) || !c ? ' ' : c;
  };
  // Names that the edit builder would like for its own new values.
  llvm::StringMap<std::string> names;
  std::vector<std::string> spare{"%c0", "%c4",   "%cst",        "%0",
                                 "%1",  "%cast", "%framed_cast"};

  Lexer lexer(program);
  Offset at = 0;
  for (Token token; (token = lexer.next()).kind != TokenKind::End;
       at = token.end()) {
    StringRef gap = program.slice(at, token.begin);
    int choice = gap.empty() ? 0 : input.ConsumeIntegralInRange(0, 15);
    if (choice == 1 || choice == 2)
      addComment();
    if (choice == 2)
      text += lineBreak, addComment();
    if (gap.contains('\n') && choice != 3)
      text += (lineBreak + (choice == 4 ? "\t" : gap.ltrim('\n'))).str();
    else if (choice == 1 || choice == 2)
      text += (lineBreak + "        ").str();
    else if (!gap.empty())
      text += choice == 4 ? "\t " : " ";

    auto [name, number] = token.text.split('#');
    if (token.kind != TokenKind::Value) {
      text += token.text;
      continue;
    }
    auto [entry, isNew] = names.try_emplace(name, name.str());
    if (isNew && !spare.empty() && input.ConsumeBool()) {
      entry->second = spare.back();
      spare.pop_back();
    }
    text += entry->second + (number.empty() ? "" : "#") + number.str();
  }
  return text;
}

static void canonicalize(const std::string &text) {
  static Canonicalizer &canonicalizer =
      *new Canonicalizer(getTestWorkspace().context);
  Document document(getTestWorkspace(), text);
  require(document.getProblems().empty(), "the program is valid:\n" + text);
  for (Statement *unit : document.getUnits()) {
    SoundView view(document, *unit);
    Canonicalized result = canonicalizer.run(unit->op);
    auto edits = buildEdits(document, result.draft);
    llvm::Error error =
        edits ? checkEdits(document, *edits, &result.draft) : edits.takeError();
    bool failed = bool(error);
    require(!failed, llvm::toString(std::move(error)) + "\n" + text);
    require(!edits->empty(), "something folds");
  }
}

static void mergeAnything(FuzzedDataProvider &input) {
  std::string written = input.ConsumeRandomLengthString(80);
  std::string before =
      input.ConsumeBool() ? written : input.ConsumeRandomLengthString(80);
  Offset at = 0;
  for (const TextEdit &edit :
       mergeTokens(written, before, input.ConsumeRemainingBytesAsString())) {
    require(at <= edit.range.begin && edit.range.begin <= edit.range.end &&
                edit.range.end <= written.size(),
            "edits are in order, inside the text");
    at = edit.range.end;
  }
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider input(data, size);
  size_t which = input.ConsumeIntegralInRange<size_t>(0, std::size(programs));
  if (which == std::size(programs))
    mergeAnything(input);
  else
    canonicalize(disguise(programs[which], input));
  return 0;
}
