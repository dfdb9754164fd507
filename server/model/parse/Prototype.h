// MLIR's parser sees one statement at a time, with its bodies left out and its
// operands undefined. What comes back depends on nothing but that text and its
// aliases, so statements that differ only in their names share one parse.
// One may also be a template (StatementTemplate.h): then its sizes, value and
// name may be another statement's.

#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_PROTOTYPE_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_PROTOTYPE_H

#include "mlir/IR/Block.h"
#include "server/model/Statement.h"

namespace tlsp {

/// A named struct or a `distinct[id]`, which means one thing in a whole chunk.
struct Identity {
  /// Hashes.
  uint64_t name, content;
  /// What MLIR says if it meets the name with another content.
  llvm::StringRef clash;
};

/// Names are given by their place in `Statement::names`.
struct Prototype {
  /// The body of the text that fills one of the op's regions.
  struct Hole {
    unsigned region;
    /// What the parser ends the region with when the text does not.
    mlir::Operation *implicitTerminator = nullptr;
  };
  struct Argument {
    unsigned name, region, number;
  };

  /// A hash of the text that was parsed.
  uint64_t key = 0;
  /// Owns all the IR here. Its arguments are the values that the op uses.
  mlir::Block storage;
  /// Null but for an op that parsed. A region with a hole has only an entry
  /// block with the arguments that the op's own syntax names.
  mlir::Operation *op = nullptr;
  /// For each argument of `storage`, the name that first uses it.
  llvm::SmallVector<unsigned, 3> inputs;
  llvm::SmallVector<unsigned, 0> successors;
  llvm::SmallVector<Argument, 0> arguments;
  /// One for each body.
  llvm::SmallVector<Hole, 0> holes;
  /// A label's argument types.
  llvm::SmallVector<mlir::Type, 0> types;
  /// An alias's value; a type is wrapped in a TypeAttr.
  mlir::Attribute value;
  llvm::SmallVector<Identity, 0> identities;
  /// Whether the text has an attribute or type of an unknown dialect.
  bool mentionsForeign = false;
  /// Whether ops in its regions use arguments of `storage`.
  bool captures = false;

  /// Where the op's successors point.
  llvm::SmallVector<std::unique_ptr<mlir::Block>, 0> targets;

  ~Prototype() { storage.clear(); }
};

} // namespace tlsp

#endif
