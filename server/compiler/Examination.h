// All that we want to know from the compiler about a chunk, in as few runs as
// can tell it.

#ifndef TENSOR_LSP_SERVER_COMPILER_EXAMINATION_H
#define TENSOR_LSP_SERVER_COMPILER_EXAMINATION_H

#include "server/compiler/CompilerAnswers.h"

namespace tlsp {

/// For which chunks the IR is wanted besides the verdict.
enum class Interest : uint8_t { None, Casts, All };

struct Examination {
  /// Without its output.
  Answer verdict;
  /// In generic form with places, if it was wanted and the chunk is accepted.
  std::string written;
  /// The same under `--canonicalize`.
  Answer canonical;
};

void listFields(auto &archive, Examination &x) {
  archive(x.verdict, x.written, x.canonical);
}

struct Question {
  llvm::StringRef chunk;
  Interest interest;
};

/// The error is that of `askCompiler`.
llvm::Expected<std::vector<Examination>>
examine(const Settings &settings, llvm::ArrayRef<Question> questions);

uint64_t getQuestionKey(const Settings &settings, Question question);
/// Spares `examine` a question, in this process and its later forks. So one run
/// can serve many files.
void rememberExamination(uint64_t key, Examination examination);

} // namespace tlsp

#endif
