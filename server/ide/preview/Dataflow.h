// The ops around a value and the values between them, for an editor to draw.

#ifndef TENSOR_LSP_SERVER_IDE_PREVIEW_DATAFLOW_H
#define TENSOR_LSP_SERVER_IDE_PREVIEW_DATAFLOW_H

#include "server/ide/hover/UnitFacts.h"

namespace tlsp {

struct Dataflow {
  struct Node {
    enum class Kind : uint8_t { Argument, Constant, Cast, Op, Unknown, Group };

    Kind kind;
    std::string label;
    std::vector<std::string> names;
    Range range;
    /// A cast that folds into at least one use or into its producer.
    bool folds = false;
    /// For a group: how many ops or arguments it stands for, and the first few.
    size_t count = 1;
    std::vector<Node> members;
  };
  struct Edge {
    /// Indices of nodes.
    unsigned from, to;
    /// Empty for an edge from a group.
    std::string value, type;
    /// Empty where there is nothing to tell.
    std::string foldedType, constant;
    /// A cast folds into this use.
    bool folds = false;
  };

  /// The first is the focus.
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  bool truncated = false;
};

/// Follows producers and users `depth` steps from the value or op at `offset`.
/// Where a step finds too many, those of one name become a group, which ends
/// that path.
std::optional<Dataflow> getDataflow(const Document &document,
                                    FindReport findReport, Offset offset,
                                    unsigned depth);

} // namespace tlsp

#endif
