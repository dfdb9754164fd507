// What one canonicalization of a unit found, as plain data. Its offsets count
// from the unit's start, so it holds for as long as the unit's revision does.

#ifndef TENSOR_LSP_SERVER_ANALYSIS_UNITREPORT_H
#define TENSOR_LSP_SERVER_ANALYSIS_UNITREPORT_H

#include "server/analysis/Finding.h"
#include <optional>

namespace tlsp {

/// What becomes of one use of a cast.
struct CastUse {
  /// The start of the user's statement.
  Offset user = 0;
  bool folds = false;
  /// "Pattern: its reason", for the patterns that gave one.
  std::vector<std::string> refusals;

  bool operator==(const CastUse &) const = default;
};

/// What is known of a value beyond its text. Strings are spelt for the user,
/// and empty where there is nothing to tell.
struct ValueFact {
  /// The start of the name that defines it, and the 1 of `%pair#1`.
  Offset definition = 0;
  uint32_t number = 0;
  /// The most static type known, looking through casts, if that is not the
  /// written one.
  std::string foldedType;
  /// Such as `12` or `dense<[10, 20]>`; abridged if large.
  std::string constant;
  /// The name of the value that replaces it.
  std::string replacement;
  /// The text of its op after canonicalization, if that changes.
  std::string after;
  /// Canonicalization erases its op and puts nothing in its place.
  bool erased = false;
  /// The type or constant comes from our own folds, not from MLIR's.
  bool foldedTypeIsOurs = false, constantIsOurs = false;
  /// Sentences of Markdown, such as "dim 0 equals `%rows`".
  std::vector<std::string> remarks;
  /// For the result of a cast: each user, in the order of the text.
  std::vector<CastUse> uses;
  /// For the result of a cast: the op that defines its source takes it in.
  bool foldsIntoProducer = false;

  bool operator==(const ValueFact &) const = default;
};

struct UnitReport {
  /// Sorted. Settings and suppression comments apply later, in `Linter::place`.
  std::vector<Finding> findings;
  /// Sorted. Only values with something to tell have one, and every cast.
  std::vector<ValueFact> facts;
  /// The starts of the ops that no fix may remove, sorted.
  std::vector<Offset> protectedOps;
  /// Ops are counted afterwards only along with the facts.
  uint32_t castsFolded = 0, opsBefore = 0, opsAfter = 0;
  /// The symbols that it followed into other units. It holds only while their
  /// `getSymbolRevision` does.
  std::vector<uint64_t> symbolsRead;
  /// A note lies in another unit, so any edit of the section outdates it.
  bool pointsOutside = false;
  /// False if the unit was given up on; a finding says why.
  bool complete = true;

  const ValueFact *findFact(Offset definition, uint32_t number = 0) const;
  bool operator==(const UnitReport &) const = default;
};

} // namespace tlsp

#endif
