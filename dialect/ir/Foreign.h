// Attributes and types of dialects that are not loaded. MLIR's own opaque ones
// are refused as memory spaces and element types; ours are not. To the parser
// and printer they are the user's spelling behind a prefix: `#hal.x<y>` is
// `#tlsp.hal.x<y>`.

#ifndef TENSOR_LSP_DIALECT_IR_FOREIGN_H
#define TENSOR_LSP_DIALECT_IR_FOREIGN_H

#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Attributes.h"
#include "mlir/IR/Types.h"
#include <string>

namespace tlsp {

inline constexpr llvm::StringLiteral foreignPrefix = "tlsp.";

/// Before the spelling of an attribute, marks it as a memref's layout.
inline constexpr llvm::StringLiteral foreignLayoutPrefix = "tlsp._layout.";

/// Whether it is itself of an unknown dialect.
bool isForeign(mlir::Type type);
bool isForeign(mlir::Attribute attribute);
bool containsForeign(mlir::Type type);
bool containsForeign(mlir::Attribute attribute);

/// Two spellings of an unknown value prove no difference, unless their dialects
/// differ, or the names of two types.
bool differOnlyInForeign(mlir::Type a, mlir::Type b);
/// Makes `replacer` give, for each unknown value, the first of its kind.
void unifyForeign(mlir::AttrTypeReplacer &replacer);

/// A struct's name lasts as long as the context, and gets only one body. So we
/// put this before the name, with a number for the body.
std::string getStructPrefix(uint64_t body);

/// Takes the prefixes out of text that MLIR printed. All printed IR and every
/// MLIR message passes through here on its way to the user.
std::string respellForeign(llvm::StringRef printed);

/// As the user would write it, without aliases.
std::string spell(mlir::Type type);
std::string spell(mlir::Attribute attribute);

/// In place of `distinct[id]<`. MLIR's own gives a new attribute in each parse.
std::string spellDistinctHead(llvm::StringRef id);

/// Makes text that parses as exactly the given attribute or type, however large
/// that is. The text is good while this object lives; one may live at a time.
class DirectSpelling {
public:
  DirectSpelling() = default;
  DirectSpelling(const DirectSpelling &) = delete;
  ~DirectSpelling();

  std::string of(mlir::Attribute attribute);
  std::string of(mlir::Type type);
  /// Stands for `dense<"0x...">`, without the parser reading or copying the
  /// digits. It fails to parse unless they suit the type that follows.
  std::string ofHexData(llvm::StringRef digits);
};

} // namespace tlsp

#endif
