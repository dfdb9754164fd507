#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_STATEMENTPARSER_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_STATEMENTPARSER_H

#include "server/model/parse/OpNames.h"
#include "server/model/parse/StatementTemplate.h"
#include "llvm/ADT/SmallString.h"

namespace mlir {
class DialectResourceBlobManager;
} // namespace mlir

namespace tlsp {

class Workspace;

/// Turns statements into prototypes, and remembers them.
class StatementParser {
public:
  explicit StatementParser(Workspace &workspace);
  ~StatementParser();

  /// The alias statement that a name refers to, or null.
  using AliasLookup = llvm::function_ref<const Statement *(const Name &)>;

  /// A statement with its text. Offsets count from its start.
  struct Input {
    const Statement &statement;
    llvm::StringRef text;
    AliasLookup findAlias;
  };
  struct Output {
    std::shared_ptr<const Prototype> prototype;
    /// Without a prototype: what is wrong, or else why we cannot tell.
    std::string error;
    Offset errorOffset = 0;
    Doubt doubt = Doubt::None;
    /// Where a second op starts, if the text holds more than one.
    Offset secondOp = 0;
    /// The op's parser looks into a body, so it must see all of the text.
    bool needsBodies = false;
    /// Set if the prototype is a template.
    std::optional<Variation> variation;
  };

  Output parse(const Input &input);
  /// The same, but may give the statement's template.
  Output parseOrDerive(const Input &input);
  /// Parses a part of the statement as an attribute; a type gives a TypeAttr.
  Output parseValue(const Input &input, Range range);

  OpNames &getOpNames() { return opNames; }
  /// The operand of a use that has no value.
  mlir::Value getPlaceholder(mlir::Type type);

private:
  using Key = std::pair<uint64_t, uint64_t>;
  struct Template {
    std::shared_ptr<const Prototype> prototype;
    Numbers::Sizes sizes;
  };

  Output findOrParse(Key key, const Input &input, Range range, bool asValue);
  Output runParser(const Input &input, Range range, bool asValue,
                   uint64_t watchKey);
  /// With a `denumberer`, the key is that of the statement's template.
  Key computeKey(const Input &input, Range range, bool asValue,
                 Denumberer *denumberer = nullptr);
  void forgetUnused();

  Workspace &workspace;
  OpNames opNames;
  llvm::DenseMap<Key, std::shared_ptr<const Prototype>> prototypes;
  llvm::DenseMap<Key, Template> templates;
  size_t forgetAt;
  llvm::SmallString<512> keyText;
  mlir::Block placeholderOwner;
  llvm::DenseMap<mlir::Type, mlir::Value> placeholders;
  /// Attributes point into these for as long as the context lives.
  std::vector<std::shared_ptr<mlir::DialectResourceBlobManager>> blobManagers;
};

} // namespace tlsp

#endif
