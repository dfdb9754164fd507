// The tree of statements that the scanner finds in a text. Offsets are kept
// relative to the parent, so an edit moves only the statements beside it. The
// model fills in the IR.

#ifndef TENSOR_LSP_SERVER_MODEL_STATEMENT_H
#define TENSOR_LSP_SERVER_MODEL_STATEMENT_H

#include "mlir/IR/Value.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>
#include <vector>

namespace tlsp {

struct CompilerFacts;
struct Prototype;
struct Statement;

/// A name in a statement's own text, which is its text outside its bodies.
struct Name {
  enum class Kind : uint8_t {
    Value,
    Block,
    Symbol,
    /// `#name` or `!name`.
    Alias,
    /// The head of `#dialect.name` or `!dialect<...>`.
    DialectSymbol,
    /// A whole trailing `loc(...)`. The aliases in it are names too.
    Location,
  };
  enum class Role : uint8_t {
    Use,
    /// Left of the `=`.
    Result,
    /// An argument of a block, in a label or in the op's own syntax.
    Argument,
    /// The name of a label, an alias or a symbol.
    Definition,
    /// An argument of a function without a body, or local to a region that is
    /// no body.
    None,
  };

  /// From the statement's start. It holds the sigil, and the `#1` of `%x#1`.
  Range range;
  /// Equal for equal spellings, whatever their `#1`; see `getNameId`.
  uint64_t id = 0;
  /// For a result or an argument: its value, or the first of its group. A use
  /// before a body of a stand-in has one too, as the op may bind it anew.
  mlir::Value value;
  /// For the first use of a value in a parsed op: the type that it demands.
  /// For an argument of an unknown function: the type in its header.
  mlir::Type demanded;
  /// The 1 of the use `%x#1`, or the 2 of the results `%x:2`.
  uint32_t number = 0;
  Kind kind = Kind::Value;
  Role role = Role::Use;
  /// In a stand-in: the user's compiler has told the role, so it is no guess.
  bool isRoleKnown = false;

  bool definesValue() const {
    return role == Role::Result || role == Role::Argument;
  }
};

/// One name in one statement.
struct NameRef {
  Statement *statement = nullptr;
  Name *name = nullptr;

  explicit operator bool() const { return name; }
  Range getRange() const;
  bool operator==(const NameRef &) const = default;
};

/// A value's name, and the value that it gives in one body.
struct Binding {
  NameRef definition;
  mlir::Value value;
};

/// What stands between the braces of a region, or in a section.
struct Body {
  Statement *owner = nullptr;
  /// From the owner's start, without the braces.
  Range range;
  /// False if the closing brace is missing.
  bool closed = true;
  std::vector<std::unique_ptr<Statement>> statements;

  /// The dialect of an op written here without one.
  llvm::StringRef defaultDialect;

  mlir::Region *region = nullptr;
  /// The arguments that the owner's own text names.
  llvm::SmallVector<Binding, 0> arguments;
  /// The values defined here, once there are too many to search. A stand-in's
  /// arguments are kept apart.
  std::unique_ptr<llvm::DenseMap<uint64_t, Binding>> index, argumentIndex;

  Range getRange() const;
  /// How many of the statements start at or before the absolute `offset`.
  size_t countUpTo(Offset offset) const;
};

/// Why a statement is known neither to be valid nor to be invalid.
enum class Doubt : uint8_t {
  None,
  /// It is an op of a dialect that is not loaded.
  UnknownOp,
  /// MLIR rejects it, but perhaps only for an attribute or type of one.
  UnknownValue,
  /// Its verdict rests on a statement that is unknown or has an error.
  Neighbour,
  /// Its verdict rests on what its dump or chunk leaves out.
  LeftOut,
};

struct Statement {
  enum class Kind : uint8_t {
    /// A chunk between split markers, or one pass of a dump. It has one body,
    /// and a module as its op. The marker line is its own text.
    Section,
    Op,
    /// `^name(%argument: type):`
    Label,
    /// `#name = ...` or `!name = ...`
    Alias,
    /// `{-# ... #-}`
    Resources,
    /// Text that starts nothing, such as a stray brace.
    Junk,
  };
  enum class State : uint8_t {
    Parsed,
    /// A stand-in for an op of an unknown dialect.
    Foreign,
    /// A stand-in for text that does not parse.
    Broken,
  };

  /// The storage of its IR's location.
  struct Anchor : mlir::AttributeStorage {
    using AttributeStorage::initializeAbstractAttribute;
    Statement *statement = nullptr;
  };

  Anchor anchor;
  Body *parent = nullptr;
  /// From the start of the parent body; first token to last, so without the
  /// comments around it.
  Range range;
  /// The op's name as written, from the statement's start.
  Range opName;
  Kind kind = Kind::Op;
  State state = State::Parsed;
  /// Its verdict: invalid if a problem names it, or else unchecked if it has a
  /// doubt, or else valid.
  Doubt doubt = Doubt::None;
  /// It parsed, but is not known to verify.
  bool unverified = false;
  /// It passed the checks that do not wait for the statements inside it.
  bool headVerified = false;
  /// Its brackets nest past the limit.
  bool tooDeep = false;
  /// Cut off its predecessor by the parser, not by the scanner.
  bool splitOff = false;
  /// Changes with every edit that affects it or anything inside it.
  uint32_t revision = 0;
  /// In the order of the text.
  llvm::SmallVector<Name, 0> names;
  /// An empty region is no body, and an op whose parser looks into its regions
  /// has none: such regions are part of its own text.
  llvm::SmallVector<std::unique_ptr<Body>, 0> bodies;

  mlir::Operation *op = nullptr;
  /// The block that a label starts.
  mlir::Block *block = nullptr;
  std::shared_ptr<const Prototype> prototype;
  /// A hash of its numbers if its prototype is a template, or else 0.
  uint64_t variant = 0;
  /// What the user's compiler last said of it; null if nothing.
  std::shared_ptr<CompilerFacts> told;

  Offset getBegin() const;
  Range getRange() const { return {getBegin(), getBegin() + range.size()}; }
  Range getOpNameRange() const { return opName.shifted(getBegin()); }
  /// The op's name, or else the statement's first name.
  Range getHeadRange() const;
  Statement *getParent() const { return parent ? parent->owner : nullptr; }
  Statement &getSection();
  /// Where it is in its parent body.
  size_t getIndex() const;

  /// Visits this statement and all inside it, parents first.
  void walk(llvm::function_ref<void(Statement &)> visit);
};

} // namespace tlsp

#endif
