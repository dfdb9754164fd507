#include "server/compiler/Acceptance.h"
#include "server/edit/TextEdits.h"
#include "server/model/DocumentState.h"

using namespace llvm;

namespace tlsp {

Statement *findOpAt(const Document &document, const Statement &section,
                    Offset place) {
  Range chunk = getChunk(section);
  if (place >= chunk.size())
    return nullptr;
  Statement &found = document.getStatementAt(chunk.begin + place);
  return found.kind == Statement::Kind::Op &&
                 found.getOpNameRange().begin == chunk.begin + place
             ? &found
             : nullptr;
}

bool isDumped(const Document &document, const Statement &section) {
  return document.getState().sectionStates.find(&section)->second.isDump;
}

Error checkWithCompiler(const Document &document, const Settings &settings,
                        ArrayRef<TextEdit> edits, bool mayStayRejected) {
  if (!settings.compiler)
    return Error::success();
  StringRef text = document.getText();
  std::vector<Statement *> sections;
  std::vector<std::string> edited;
  for (const auto &section : document.getSections()) {
    Range chunk = getChunk(*section);
    if (ArrayRef<TextEdit> own = getEditsIn(edits, chunk); !own.empty()) {
      sections.push_back(section.get());
      edited.push_back(applyEdits(text, chunk, own));
    }
  }
  auto judge = [&](auto chunks) {
    std::vector<Question> questions;
    for (StringRef chunk : chunks)
      questions.push_back({chunk, Interest::None});
    // A compiler that does not work has had its one message.
    return expectedToOptional(examine(settings, questions))
        .value_or(std::vector<Examination>());
  };
  std::vector<Examination> after = judge(ArrayRef(edited));
  for (auto [section, examination] : zip(sections, after)) {
    const Answer &verdict = examination.verdict;
    if (verdict.isAccepted)
      continue;
    if ((mayStayRejected || isDumped(document, *section)) &&
        none_of(judge(std::array{getChunk(*section).in(text)}),
                [](Examination &before) { return before.verdict.isAccepted; }))
      continue;
    return createStringError(
        settings.compiler.getName() +
        " rejects the result: " + verdict.errors.front().text);
  }
  return Error::success();
}

} // namespace tlsp
