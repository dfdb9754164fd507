// However a text is laid out, its edits pass the check, which holds them to the
// draft's IR and to every comment.

#include "server/syntax/Lexer.h"
#include "test/unit/edit/Rewriting.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <random>

using namespace tlsp;
using llvm::StringRef;

/// Swaps white space outside angle brackets for other space, and comments.
static std::string scramble(StringRef text, std::mt19937 &random) {
  std::string lineBreak = random() % 2 ? "\n" : "\r\n", result;
  unsigned rarity = 2 + random() % 20;
  int angles = 0;
  Lexer lexer(text);
  for (Token last, token; (token = lexer.nextCode()).kind != TokenKind::End;
       last = token) {
    unsigned choice = random() % rarity ? 3 : random() % 3;
    if (last.end() == token.begin || angles > 0)
      result += text.slice(last.end(), token.begin);
    else if (choice == 0)
      result += " // note " + std::to_string(token.begin) + lineBreak + "\t";
    else if (choice == 1)
      result += lineBreak + "  // tensor-lsp: ignore" + lineBreak;
    else
      result += token.startsLine == (choice == 2) ? " " : lineBreak + "  ";
    result += token.text;
    angles += token.is('<') - token.is('>');
  }
  return result;
}

static std::vector<std::string> readCases(StringRef kind) {
  std::vector<std::string> texts;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator file(TEST_DIR "/cases/" + kind, error),
       end;
       file != end; file.increment(error))
    texts.push_back(
        (*llvm::MemoryBuffer::getFile(file->path()))->getBuffer().str());
  llvm::sort(texts);
  return texts;
}

/// Returns how many units changed.
static unsigned checkUnits(const std::string &text) {
  Document document(getTestWorkspace(), text);
  unsigned changed = 0;
  for (Statement *unit : document.getUnits()) {
    SoundView view(document, *unit);
    Draft draft = getTestCanonicalizer().run(unit->op).draft;
    auto edits = buildEdits(document, draft);
    EXPECT_EQ(llvm::toString(edits ? checkEdits(document, *edits, &draft)
                                   : edits.takeError()),
              "")
        << text;
    changed += edits && !edits->empty();
  }
  return changed;
}

TEST(AnyLayout, GivesEditsThatPassTheCheck) {
  std::mt19937 random(1);
  unsigned changed = 0;
  for (StringRef kind : {"folds", "drops-attribute", "missed-cast"})
    for (const std::string &text : readCases(kind))
      for (unsigned round = 0; round < 20; ++round)
        changed += checkUnits(scramble(text, random));
  EXPECT_GT(changed, 500u);
}
