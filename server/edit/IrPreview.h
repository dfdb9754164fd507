#ifndef TENSOR_LSP_SERVER_EDIT_IRPREVIEW_H
#define TENSOR_LSP_SERVER_EDIT_IRPREVIEW_H

#include "mlir/IR/Value.h"
#include <functional>
#include <memory>
#include <string>

namespace tlsp {

class Document;
class Draft;

/// Shows IR in the author's names and aliases, for reading only: the layout is
/// MLIR's and large constants are elided. It takes time that follows what is
/// shown. The IR must not change while this lives, so make one for each step.
class Preview {
public:
  enum class Form {
    Whole,
    /// With `{...}` for each region.
    OpText,
    /// The same, in generic form.
    GenericOpText,
  };

  /// For the document's own ops.
  explicit Preview(const Document &document);
  /// For the ops of `draft`, also in the middle of a run, and the document's.
  Preview(const Document &document, const Draft &draft);
  /// For the ops of any clone, whose values `getOriginal` traces back. It gives
  /// null for a new value.
  Preview(const Document &document,
          std::function<mlir::Value(mlir::Value)> getOriginal);
  ~Preview();

  /// As a use spells it. A value that a rewrite made gets a readable name.
  std::string getName(mlir::Value value);

  /// Not indented, and without a final line break. Scaffolding is left out.
  /// An op that may not verify must be shown in generic form.
  std::string show(mlir::Operation *op, Form form = Form::Whole);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace tlsp

#endif
