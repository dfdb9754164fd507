// What the user's compiler tells of a chunk's statements, read from its IR
// before and after `--canonicalize`.

#ifndef TENSOR_LSP_SERVER_ANALYSIS_COMPILERFACTS_H
#define TENSOR_LSP_SERVER_ANALYSIS_COMPILERFACTS_H

#include "server/analysis/UnitReport.h"
#include "server/compiler/GenericIr.h"
#include "server/model/Document.h"
#include "llvm/ADT/MapVector.h"

namespace tlsp {

/// A statement holds its own, as `told`. Offsets count from its start, so they
/// hold while the text around it changes.
struct CompilerFacts {
  struct Value {
    std::string type;
    /// It names the value. Its folds hold only while the chunk is unchanged.
    ValueFact fact;
  };

  /// From the chunk's start, when the compiler was asked.
  Offset begin = 0;
  std::vector<Value> values;
  /// For a stand-in: the names that are arguments of its regions, and the
  /// symbol that it defines.
  std::vector<Offset> arguments;
  std::string symbol;
  uint32_t operandCount = 0;
  /// Whether `--canonicalize` changes its op.
  bool changes = false;

  /// For a section alone.
  enum class Verdict : uint8_t { None, Accepted, Rejected };
  Verdict verdict = Verdict::None;
  /// For a section: no edit has reached it since.
  bool isCurrent = false;
  /// For a section: all that are in it.
  std::vector<Finding> findings;
};

/// Null if the compiler has told nothing of the value. `number` is the 1 of
/// `%pair#1`.
const CompilerFacts::Value *findToldValue(NameRef definition, uint32_t number);
/// Whether what the compiler told of this statement's chunk still holds.
bool isToldCurrent(Statement &statement);

/// A cast that `--canonicalize` folds into a user.
struct CompilerCastFold {
  Statement *cast, *user;
};

struct ChunkFacts {
  llvm::MapVector<Statement *, CompilerFacts> statements;
  /// Only those that our own canonicalizer cannot see.
  std::vector<CompilerCastFold> castFolds;
};

/// `canonical` is null if the compiler failed to give it.
ChunkFacts readChunkFacts(const Document &document, Statement &section,
                          const GenericIr &written, const GenericIr *canonical);

} // namespace tlsp

#endif
