// A chunk as the user's compiler prints it, matched with the author's
// statements and spelt in the author's names.

#ifndef TENSOR_LSP_SERVER_COMPILER_PRINTEDCHUNK_H
#define TENSOR_LSP_SERVER_COMPILER_PRINTEDCHUNK_H

#include "server/model/Document.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace tlsp {

class PrintedChunk {
public:
  /// `output` is in custom form, with places. For IR that passes have changed,
  /// `unchanged` is the printing without them.
  PrintedChunk(const Document &author, Statement &section,
               llvm::StringRef output, const PrintedChunk *unchanged = nullptr);

  /// What stands for the section's body: an implicit module is looked into.
  Body &getRoot() const { return *root; }
  /// The author's statement that a printed one continues; null for a new one.
  /// No two continue the same.
  Statement *getAuthor(Statement &printed) const {
    return authors.lookup(&printed);
  }
  Statement *getPrinted(Statement &written) const {
    return counterparts.lookup(&written);
  }
  /// The author's statement that it continues, or was made from; may be null.
  Statement *getOrigin(Statement &printed) const;

  std::string spell(NameRef name) const;
  /// What comes before the op's name, such as `%a, %b = `.
  std::string spellResults(Statement &printed) const;
  /// The rest of its own text, with a `bodyMark` for each body.
  std::string spellHead(Statement &printed) const;

private:
  /// Made before the document, which reads the text.
  struct Stripped {
    explicit Stripped(llvm::StringRef output);
    /// Without locations.
    std::string text;
    /// Where each location stood in that, and a place that it names.
    std::vector<std::pair<Offset, Offset>> places;
  } stripped;

public:
  Document document;

private:
  llvm::ArrayRef<std::pair<Offset, Offset>> getPlacesIn(Range range) const;
  bool match(Statement &printed, Statement *written);
  void matchByPlace(llvm::ArrayRef<Statement *> all);
  void matchConstants(llvm::ArrayRef<Statement *> all,
                      const PrintedChunk &unchanged);
  llvm::SmallVector<NameRef> findOldUses(Statement &user,
                                         const PrintedChunk &unchanged) const;
  void matchByUse(Statement &user, const PrintedChunk &unchanged);
  void matchLabel(Statement &label);
  bool keepsItsName(Statement &printed, const Name &written);
  void adoptResults(Statement &printed, Statement &written);
  void adoptRemainingResults(Statement &printed, const PrintedChunk &unchanged);
  void adoptArguments(Statement &printed, Statement &written);
  void followCondition(Statement &loop, const PrintedChunk &unchanged);
  std::string getFreshName(llvm::StringRef printed) const;
  std::string spell(Statement &printed, Range part) const;

  const Document &author;
  Statement &section;
  Body *root;
  llvm::DenseMap<Statement *, Statement *> authors, counterparts;
  /// For each printed definition, how to use each value of its group.
  llvm::DenseMap<const Name *, llvm::SmallVector<std::string, 1>> spellings;
  /// See `spellResults`; for the statements that have the author's names.
  llvm::DenseMap<Statement *, std::string> resultLists;
  /// How often each name is defined inside one of the author's statements.
  llvm::DenseMap<Statement *, llvm::DenseMap<uint64_t, unsigned>> definitions;
  mutable llvm::DenseSet<uint64_t> takenNames;
  mutable llvm::StringMap<std::string> freshNames;
  mutable unsigned nextNumber = 0;
};

/// Its values and blocks in one role.
llvm::SmallVector<NameRef> getLocalNames(Statement &statement, Name::Role role);
/// A statement's own text from its op's name on, with a `bodyMark` for each
/// body.
std::string getHead(const Document &document, const Statement &statement);

} // namespace tlsp

#endif
