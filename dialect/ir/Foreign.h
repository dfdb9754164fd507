// Attributes and types of dialects that are not loaded. MLIR's own opaque ones
// are refused as memory spaces and element types; ours are not. To the parser
// and printer they are the user's spelling behind a prefix: `#hal.x<y>` is
// `#tlsp.hal.x<y>`.

#ifndef TENSOR_LSP_DIALECT_IR_FOREIGN_H
#define TENSOR_LSP_DIALECT_IR_FOREIGN_H

#include "mlir/IR/Attributes.h"
#include "mlir/IR/Types.h"
#include <string>

namespace tlsp {

inline constexpr llvm::StringLiteral foreignPrefix = "tlsp.";

bool containsForeign(mlir::Type type);
bool containsForeign(mlir::Attribute attribute);

/// Takes the prefix out of text that MLIR printed. All printed IR and every
/// MLIR message passes through here on its way to the user.
std::string respellForeign(llvm::StringRef printed);

/// As the user would write it, without aliases.
std::string spell(mlir::Type type);
std::string spell(mlir::Attribute attribute);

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
