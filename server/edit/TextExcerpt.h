// A few statements of a large section, as a text of their own that can be read,
// checked and analysed in time that follows its size.

#ifndef TENSOR_LSP_SERVER_EDIT_TEXTEXCERPT_H
#define TENSOR_LSP_SERVER_EDIT_TEXTEXCERPT_H

#include "server/model/Statement.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace tlsp {

class Document;

/// With what is kept come the ops around it, their labels and terminators, and
/// the constants, aliases and symbols that it names. Stand-ins take the place
/// of the rest: they define the values that come from it, and use those it
/// uses.
class TextExcerpt {
public:
  TextExcerpt(const Document &document, Statement &section);

  /// Of a large statement with bodies, only its own text. Of another section,
  /// nothing.
  void keep(Statement &statement);
  /// Each statement that touches `range`, and the one on either side.
  void keep(Range range);
  /// Up to `count` more of the ops whose results it takes, the nearest first.
  void keepProducers(size_t count);
  /// Whether at least its own text is kept.
  bool holds(Statement &statement) const;
  /// Whether it is kept without all that is inside it.
  bool isFrame(Statement &statement) const;

  /// Gives statements that define a name which comes from the rest, or nothing
  /// to leave that to a stand-in.
  using Define = llvm::function_ref<std::string(NameRef)>;
  /// The edits, sorted and apart, that turn the document's text into this one.
  std::vector<TextEdit> getCuts(Define define = nullptr);

private:
  enum class Extent : uint8_t { Import, Frame, Whole };
  struct Cutter;

  void add(Statement &statement, Extent extent);
  bool isInsideWhole(Statement &statement) const;
  void addBlockEdges(Body &body);
  void addDefinitionsFor(Statement &user);
  void addDefinitions();

  const Document &document;
  Statement &section;
  llvm::MapVector<Statement *, Extent> extents;
  /// Those whose names have yet to be looked up.
  std::vector<Statement *> unresolved;
  llvm::SmallSetVector<llvm::StringRef, 4> symbols;
};

/// Whether it is one of the stand-ins that an excerpt writes.
bool standsForRest(const Statement &statement);
/// `names = ` a stand-in that gives values of these types.
std::string defineByStandIn(llvm::StringRef names, llvm::StringRef types);

} // namespace tlsp

#endif
