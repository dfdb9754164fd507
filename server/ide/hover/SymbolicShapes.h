// Formulas for sizes are in no report: they are worked out for each request,
// and only for the values that it shows.

#ifndef TENSOR_LSP_SERVER_IDE_HOVER_SYMBOLICSHAPES_H
#define TENSOR_LSP_SERVER_IDE_HOVER_SYMBOLICSHAPES_H

#include "server/ide/hover/Markup.h"
#include "server/lint/rules/shared/SizeWording.h"

namespace tlsp {

/// One analysis of a whole section, which is under a `SoundView` meanwhile. So
/// take values from their names after making it.
struct SectionSizes {
  SectionSizes(const Document &document, Statement &section,
               const Linter *linter = nullptr);

  /// "[b, t + 5, 64]", or nothing if that says no more than the type.
  std::string getTellingShape(mlir::Value value);

  Statement &section;
  SoundView view;
  DocumentSymbols symbols;
  ShapeAnalysis analysis;
  SizeWording wording;
};

/// A tensor or memref with a rank and a `?`.
bool hasDynamicSize(mlir::Value value);

/// The paragraphs of a hover on a value's shape, where its sizes come from, and
/// where they are lost.
std::vector<std::string> explainShape(const Document &document,
                                      mlir::Value value, Markup markup);

} // namespace tlsp

#endif
