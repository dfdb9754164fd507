// The constraints of what passes between processes, and to and from the host.

#include "dialect/stablehlo/StablehloOps.h"
#include "dialect/stablehlo/rules/ReductionRules.h"
#include <set>

using namespace mlir;

namespace tlsp::hlo {

void AfterAllOp::constrain(Constraints &) {}
void CreateTokenOp::constrain(Constraints &) {}

static void constrainId(Constraints &c, Value id) {
  c.rank(id, 0);
  c.element(id, IntegerType::get(id.getContext(), 32, IntegerType::Unsigned));
}

void ReplicaIdOp::constrain(Constraints &c) { constrainId(c, getResult()); }
void PartitionIdOp::constrain(Constraints &c) { constrainId(c, getResult()); }

static bool constrainReceived(Constraints &c, ValueRange results) {
  auto isToken = llvm::IsaPred<TokenType>;
  for (Value result : results)
    c.need(isToken(result.getType()) || typeOf(result).hasStaticShape(),
           {result, " to have a static shape"});
  return c.need(llvm::count_if(results.getTypes(), isToken) == 1 &&
                    isToken(results.back().getType()),
                {"its results to be tensors, and then one token"});
}

void InfeedOp::constrain(Constraints &c) {
  if (!constrainReceived(c, getResults()) || !getLayout()) // C1-C3
    return;
  c.count("layouts", getLayoutAttr().size(), getNumResults() - 1);
  for (Attribute layout : getLayoutAttr())
    c.need(isa<ArrayAttr>(layout) && llvm::all_of(cast<ArrayAttr>(layout),
                                                  llvm::IsaPred<IntegerAttr>),
           {"each layout to be a list of integers"});
}

void OutfeedOp::constrain(Constraints &) {}

enum ChannelType { DeviceToDevice = 1, DeviceToHost, HostToDevice };

template <typename Op>
static void constrainChannel(Constraints &c, Op op, ChannelType withHost) {
  bool isHost = op.getIsHostTransfer().value_or(false);
  int64_t expected = isHost ? withHost : DeviceToDevice;
  c.need(op.getChannelHandle().getType() == expected, // C1
         {"a channel of type ", expected, " where is_host_transfer is ",
          isHost ? "true" : "false"});
}

void SendOp::constrain(Constraints &c) {
  constrainChannel(c, *this, DeviceToHost);
}

void RecvOp::constrain(Constraints &c) {
  constrainChannel(c, *this, HostToDevice);
  constrainReceived(c, getResults()); // C2-C4
}

namespace {
struct GroupRules {
  /// Whether -1 may fill up the row of a smaller group.
  bool mayBePadded = false;
  /// Whether some processes may be in no group.
  bool mayHaveGaps = false;
  bool usesGlobalIds = false;
};
} // namespace

/// Returns the size of a group, or 0 if it is not known.
static int64_t constrainGroups(Constraints &c, Attribute groups,
                               GroupRules rules) {
  // An op that fails is verified again without its unknown attributes.
  if (!groups)
    return 0;
  auto table = dyn_cast<DenseIntElementsAttr>(groups);
  // Otherwise they are axes of a mesh, which we do not read.
  if (!c.need(table ? table.getType().getRank() == 2 &&
                          table.getElementType().isSignlessInteger(64)
                    : groups.getDialect().getNamespace() != "builtin",
              {"replica_groups to be a tensor of i64 of rank 2"}) ||
      !table)
    return 0;
  c.need(!rules.usesGlobalIds || !table.empty(),
         {"replica_groups with use_global_device_ids"});
  std::set<int64_t> seen;
  for (int64_t id : table.getValues<int64_t>())
    if ((id != -1 || !rules.mayBePadded) &&
        !c.need(id >= 0 && seen.insert(id).second,
                {"each id in replica_groups to be there once, and not "
                 "negative, but has ",
                 id}))
      return 0;
  if (!rules.mayHaveGaps)
    for (int64_t id : llvm::seq<int64_t>(seen.size()))
      c.need(seen.contains(id), {"the id ", id, " in replica_groups"});
  return table.getType().getDimSize(1);
}

static int64_t getChannelId(ChannelHandleAttr channel) {
  return channel ? channel.getHandle() : 0;
}

template <typename Op>
static int64_t constrainReducingGroups(Constraints &c, Op op,
                                       bool mayBePadded) {
  bool isGlobal = op.getUseGlobalDeviceIds();
  c.need(!isGlobal || getChannelId(op.getChannelHandleAttr()) > 0,
         {"a positive channel handle with use_global_device_ids"});
  return constrainGroups(
      c, op.getReplicaGroups(),
      {.mayBePadded = mayBePadded, .usesGlobalIds = isGlobal});
}

/// Each result has the shape of its input, but for the dims `changed`.
static bool constrainPairs(Constraints &c, ValueRange inputs,
                           ValueRange results, Numbers changed = {}) {
  c.need(!inputs.empty(), {"at least one input"});
  c.count("results", results.size(), inputs.size());
  for (auto [input, result] : llvm::zip(inputs, results)) {
    for (int64_t index : changed)
      c.dimsIn("its dimension", index, input);
    c.rank(result, rankOf(input));
    for (int64_t index : llvm::seq(rankOf(input)))
      if (!llvm::is_contained(changed, index))
        c.equal(dim(result, index), dim(input, index));
  }
  return bool(c);
}

/// The inputs without the last, if that says which process each one's root is.
static ValueRange dropRoots(Constraints &c, ValueRange inputs, bool hasRoots) {
  if (!hasRoots || inputs.empty())
    return inputs;
  c.shape(inputs.back(), Size(inputs.size() - 1));
  c.element(inputs.back(), IntegerType::get(inputs[0].getContext(), 32));
  return inputs.drop_back();
}

/// With a channel but no global ids, a group also spans the partitions, whose
/// number the op does not tell.
template <typename Op>
static bool knowsGroupSize(Op op, int64_t size) {
  return size && (op.getUseGlobalDeviceIds() ||
                  getChannelId(op.getChannelHandleAttr()) <= 0);
}

void AllGatherOp::constrain(Constraints &c) {
  int64_t along = getAllGatherDim();
  bool isGlobal = getUseGlobalDeviceIds();
  c.need(!isGlobal || getChannelId(getChannelHandleAttr()) >= 0, // C5
         {"a channel handle that is not negative with use_global_device_ids"});
  int64_t size = constrainGroups(c, getReplicaGroups(), // C2-C4
                                 {.usesGlobalIds = isGlobal});
  constrainPairs(c, getInputs(), getResults(), along); // C1, C6
  for (auto [input, result] : llvm::zip(getInputs(), getResults())) {
    c.sameElements(result, input);
    c.multiple(dim(result, along), dim(input, along));
  }
  c.stopVerifying();
  if (knowsGroupSize(*this, size))
    for (auto [input, result] : llvm::zip(getInputs(), getResults()))
      c.equal(dim(result, along), dim(input, along) * size);
}

void AllToAllOp::constrain(Constraints &c) {
  int64_t split = getSplitDimension(), joined = getConcatDimension(),
          count = getSplitCount();
  if (int64_t size = constrainGroups(c, getReplicaGroups(), {})) // C5-C7
    c.count("processes in a group", size, count);                // C8
  constrainPairs(c, getInputs(), getResults(), {split, joined}); // C1, C3
  for (auto [input, result] : llvm::zip(getInputs(), getResults())) {
    c.multiple(dim(input, split), count); // C2
    c.sameElements(result, input);        // C9
    if (split == joined) {
      c.equal(dim(result, split), dim(input, split));
      continue;
    }
    c.equal(dim(result, split), floorDiv(dim(input, split), count));
    c.equal(dim(result, joined), dim(input, joined) * count);
  }
}

void CollectiveBroadcastOp::constrain(Constraints &c) {
  constrainGroups(c, getReplicaGroups(), {.mayHaveGaps = true}); // C1, C2
  ValueRange inputs = dropRoots(c, getInputs(), getHasDynamicRoot());
  constrainPairs(c, inputs, getResults()); // C3
  c.compatible("results", getResults(), inputs);
}

/// One body serves all inputs.
static void constrainAllReduce(Constraints &c, Operation *op,
                               ValueRange inputs) {
  constrainPairs(c, inputs, op->getResults());
  for (auto [input, result] : llvm::zip(inputs, op->getResults()))
    constrainReducer(c, op->getRegion(0), input, result);
}

void AllReduceOp::constrain(Constraints &c) {
  constrainReducingGroups(c, *this, /*mayBePadded=*/true); // C1-C4
  constrainAllReduce(c, *this, getInputs());               // C5-C7
}

void CollectiveReduceOp::constrain(Constraints &c) {
  constrainReducingGroups(c, *this, /*mayBePadded=*/true);
  constrainAllReduce(c, *this, dropRoots(c, getInputs(), getHasDynamicRoot()));
}

void ReduceScatterOp::constrain(Constraints &c) {
  int64_t along = getScatterDimension();
  int64_t size =
      constrainReducingGroups(c, *this, /*mayBePadded=*/false); // C3-C6
  if (!c.count("operands", getNumOperands(), 1) ||
      !c.count("results", getNumResults(), 1))
    return;
  Value input = getOperand(0), result = getResult(0);

  c.rank(result, rankOf(input));
  if (!c.dimsIn("'scatter_dimension'", along, input)) // C2
    return;
  if (typeOf(input).isDynamicDim(along) || typeOf(result).isDynamicDim(along))
    c.stopVerifying();
  c.atMost(1, dim(input, along));
  c.multiple(dim(input, along), dim(result, along));    // C1
  constrainPairs(c, input, result, along);              // C8
  constrainReducer(c, getComputation(), input, result); // C7, C9
  c.stopVerifying();
  if (knowsGroupSize(*this, size))
    c.equal(dim(result, along), floorDiv(dim(input, along), size));
}

void CollectivePermuteOp::constrain(Constraints &c) {
  c.sameType(getResult(), getOperand()); // C5
  DenseIntElementsAttr pairs = getSourceTargetPairs();
  Numbers shape = pairs.getType().getShape();
  if (!c.need(shape.size() == 2 && shape[1] == 2, // C1
              {"source_target_pairs to have two columns, but it is ",
               pairs.getType()}))
    return;
  std::set<int64_t> seen[2];
  for (auto [index, id] : llvm::enumerate(pairs.getValues<int64_t>()))
    if (!c.need(id >= 0 && seen[index % 2].insert(id).second, // C2-C4
                {"each ", index % 2 ? "target" : "source",
                 " to be there once, and not negative, but has ", id}))
      return;
}

void CrossReplicaSumOp::constrain(Constraints &c) {
  c.sameType(getResult(), getOperand());
}

void AsyncStartOp::constrain(Constraints &c) {
  Block &body = getBody().front();
  c.count("its body's arguments", body.getNumArguments(), getNumOperands());
  for (auto [argument, type] :
       llvm::zip(body.getArguments(), getOperandTypes()))
    c.identical(argument, type);
  c.need(llvm::hasNItems(body, 2) &&
             (!isa<ConstrainedOp>(body.front()) ||
              isa<AllGatherOp, AllReduceOp, AllToAllOp, CollectiveBroadcastOp,
                  CollectivePermuteOp, CollectiveReduceOp, ReduceScatterOp,
                  SliceOp, DynamicSliceOp, DynamicUpdateSliceOp>(body.front())),
         {"its body to be one collective or slice, and a return"});
  auto returned = llvm::to_vector(getReturned(getBody()).getTypes());
  c.compatible(getResult(), FutureType::get(getContext(), returned));
}

void AsyncDoneOp::constrain(Constraints &c) {
  ArrayRef<Type> types = cast<FutureType>(getOperand().getType()).getTypes();
  c.count("results", getNumResults(), types.size());
  for (auto [result, type] : llvm::zip(getResults(), types))
    c.compatible(result, type);
}

} // namespace tlsp::hlo
