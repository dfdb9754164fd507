// Whatever the bytes, the statements nest, come in order and cover all code.

#include "server/model/scan/OwnTokens.h"
#include "server/model/scan/Scanner.h"
#include "server/syntax/Sections.h"
#include "test/fuzz/Require.h"

using namespace tlsp;
using llvm::StringRef;

namespace {
struct FewOps : Vocabulary {
  bool isOp(StringRef name, StringRef) override {
    return name == "return" || name == "module" || name.starts_with("func.") ||
           name.starts_with("arith.") || name.starts_with("scf.");
  }
  StringRef getInnerDialect(StringRef name, StringRef) override {
    return name == "module" ? "builtin" : name == "func.func" ? "func" : "";
  }
};
} // namespace

static void checkBody(StringRef text, const Body &body, bool mayHaveGaps) {
  Offset at = body.getRange().begin;
  auto skipTo = [&](Offset next) {
    require(at <= next, "statements are in order");
    require(mayHaveGaps ||
                Lexer(text, {at, next}).nextCode().kind == TokenKind::End,
            "only comments lie between statements");
  };
  for (const auto &statement : body.statements) {
    Range range = statement->getRange();
    skipTo(range.begin);
    at = range.end;
    require(!range.empty(), "a statement is not empty");
    Offset previous = 0;
    for (const Name &name : statement->names) {
      require(previous <= name.range.begin && name.range.end <= range.size(),
              "names are in order, inside their statement");
      previous = name.range.begin;
    }
    for (const auto &inner : statement->bodies) {
      require(range.contains(inner->getRange()), "a body is inside its owner");
      checkBody(text, *inner, /*mayHaveGaps=*/false);
    }
    getOwnTokens(*statement, range.in(text));
  }
  skipTo(body.getRange().end);
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  StringRef text(reinterpret_cast<const char *>(data), size);
  FewOps vocabulary;
  for (const SectionExtent &extent : findSections(text)) {
    Statement section;
    section.range = {extent.marker.begin, extent.end};
    Body body{&section, {extent.marker.size(), section.range.size()}};
    body.defaultDialect = "builtin";
    body.statements = Scanner(text, vocabulary, /*maxNesting=*/20)
                          .scanSection(body, body.getRange(), extent.isDump)
                          .statements;
    checkBody(text, body, extent.isDump);
  }
  return 0;
}
