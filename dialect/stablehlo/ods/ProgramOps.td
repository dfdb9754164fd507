// Control flow, calls, tuples, and what passes between processes.

def ReturnOp : HloOp<"return", "Ends a region with its results",
    [Pure, Terminator]> {
  let arguments = (ins Variadic<AnyType>:$results);
  let assemblyFormat = "$results attr-dict (`:` type($results)^)?";
}

def IfOp : RegionOp<"if", "Runs one of two regions"> {
  let arguments = (ins Booleans:$pred);
  let results = (outs Variadic<TensorOrToken>);
  let regions = (region OneBlock:$true_branch, OneBlock:$false_branch);
}

def CaseOp : RegionOp<"case", "Runs the region with the given index"> {
  let description = "An index that is out of range runs the last one.";
  let arguments = (ins Integers:$index);
  let results = (outs Variadic<TensorOrToken>);
  let regions = (region VariadicRegion<OneBlock>:$branches);
}

def WhileOp : RegionOp<"while", "Runs `do` for as long as `cond` returns true",
    [DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let description = [{
    Both regions get the loop's values: at first the operands, and then what
    `do` returned. The last of them are the results.
  }];
  let arguments = (ins Variadic<AnyValue>:$operand);
  let results = (outs Variadic<AnyValue>);
  let regions = (region OneBlock:$cond, OneBlock:$body);
  let hasCustomAssemblyFormat = 1;
}

def OptimizationBarrierOp : HloOp<"optimization_barrier",
    "Passes its operands on, and keeps a compiler from moving work across it"> {
  let arguments = (ins Variadic<AnyValue>:$operand);
  let results = (outs Variadic<AnyValue>:$result);
  let assemblyFormat = [{
    attr-dict ($operand^ `:` custom<PairedTypes>(type($operand), type($result))) : (`(` `)`)?
  }];
}

def CompositeOp : HloOp<"composite",
    "A named op that means what the function `decomposition` does",
    [CallOpInterface, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let description = "A compiler that knows the name may use its own version.";
  let arguments = (ins Variadic<AnyValue>:$inputs, StrAttr:$name,
      OptionalAttr<DictionaryAttr>:$composite_attributes,
      FlatSymbolRefAttr:$decomposition, OptionalAttr<I32Attr>:$version);
  let results = (outs Variadic<AnyValue>);
  let regions = (region VariadicRegion<AnyRegion>:$bodies);
  let assemblyFormat = WithSignature<"$name $inputs (` ` `(` $bodies^ `)`)?">.format;
  let extraClassDeclaration = [{
    mlir::CallInterfaceCallable getCallableForCallee() {
      return getDecompositionAttr();
    }
    void setCalleeFromCallable(mlir::CallInterfaceCallable callee) {
      setDecompositionAttr(llvm::cast<mlir::FlatSymbolRefAttr>(
          llvm::cast<mlir::SymbolRefAttr>(callee)));
    }
    mlir::OperandRange getArgOperands() { return getInputs(); }
    mlir::MutableOperandRange getArgOperandsMutable() {
      return getInputsMutable();
    }
    // Its arguments and results have no attributes.
    mlir::ArrayAttr getArgAttrsAttr() { return nullptr; }
    mlir::ArrayAttr getResAttrsAttr() { return nullptr; }
    void setArgAttrsAttr(mlir::ArrayAttr) {}
    void setResAttrsAttr(mlir::ArrayAttr) {}
    mlir::Attribute removeArgAttrsAttr() { return nullptr; }
    mlir::Attribute removeResAttrsAttr() { return nullptr; }
  }];
}

def CustomCallOp : HloOp<"custom_call", "Calls code that the compiler provides",
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let description = [{
    The target is no symbol of the module. Without `has_side_effect = true`, a
    call whose results are not used may be removed.
  }];
  let arguments = (ins Variadic<CallValue>:$inputs, StrAttr:$call_target_name,
      Flag:$has_side_effect,
      OptionalAttr<AnyAttrOf<[StrAttr, DictionaryAttr]>>:$backend_config,
      OptionalAttr<I32Attr>:$api_version,
      OptionalAttr<FlatSymbolRefArrayAttr>:$called_computations,
      OptionalAttr<ArrayAttr>:$operand_layouts,
      OptionalAttr<ArrayAttr>:$result_layouts,
      OptionalAttr<TypedArrayAttrBase<AliasAttr, "a list of aliases">>
          :$output_operand_aliases);
  let results = (outs Variadic<CallValue>);
  let assemblyFormat = WithSignature<"custom<Target>($call_target_name) `(` $inputs `)`">.format;
}

def TupleOp : HloOp<"tuple", "Makes a tuple of its operands"> {
  let arguments = (ins Variadic<AnyValue>:$val);
  let results = (outs AnyTuple:$result);
  let assemblyFormat =
      "$val attr-dict `:` custom<TupleTypes>(type($val), type($result))";
}

def GetTupleElementOp : HloOp<"get_tuple_element", "One element of a tuple"> {
  let arguments = (ins AnyTuple:$operand,
                       ConfinedAttr<I32Attr, [IntNonNegative]>:$index);
  let results = (outs AnyValue:$result);
  let assemblyFormat = WithSignature<"$operand `[` $index `]`">.format;
}

def AfterAllOp : ShortOp<"after_all",
    "A token that comes after all the given ones"> {
  let arguments = (ins Variadic<Token>:$inputs);
  let results = (outs Token:$result);
}

def CreateTokenOp : ShortOp<"create_token", "A token that waits for nothing"> {
  let results = (outs Token:$output);
}

def ReplicaIdOp : ShortOp<"replica_id", "The number of this process's replica"> {
  let results = (outs Integers:$result);
}

def PartitionIdOp : ShortOp<"partition_id",
    "The number of this process's partition"> {
  let results = (outs Integers:$result);
}

def InfeedOp : HloOp<"infeed", "Reads tensors from the host's queue", []> {
  let arguments = (ins Token:$token, OptionalAttr<StrAttr>:$infeed_config,
                       OptionalAttr<ArrayAttr>:$layout);
  let results = (outs Variadic<TensorOrToken>);
}

def OutfeedOp : HloOp<"outfeed", "Writes tensors to the host's queue", []> {
  let arguments = (ins Variadic<Tensor>:$inputs, Token:$token,
                       OptionalAttr<StrAttr>:$outfeed_config);
  let results = (outs Token:$result);
}

defvar TransferAttrs = (ins ChannelHandleAttr:$channel_handle,
    Flag:$is_host_transfer, OptionalAttr<I64ElementsAttr>:$source_target_pairs);

def SendOp : HloOp<"send", "Sends tensors to another device or the host", []> {
  let arguments = !con((ins Variadic<Tensor>:$inputs, Token:$token), TransferAttrs);
  let results = (outs Token:$result);
}

def RecvOp : HloOp<"recv", "Receives tensors from another device or the host", []> {
  let arguments = !con((ins Token:$token), TransferAttrs);
  let results = (outs Variadic<TensorOrToken>);
}

// The groups are a table of ids, or the axes of a mesh.
class CollectiveOp<string mnemonic, string doc, dag attributes>
    : HloOp<mnemonic, doc, []> {
  let description = "Each row of `replica_groups` lists the processes of one group.";
  let arguments = !con((ins Variadic<Tensor>:$inputs, AnyAttr:$replica_groups,
                            OptionalAttr<ChannelHandleAttr>:$channel_handle),
                       attributes);
  let results = (outs Variadic<Tensor>);
}

def AllGatherOp : CollectiveOp<"all_gather",
    "Joins the tensors of all processes in a group along one dimension",
    (ins Dim:$all_gather_dim, UnitAttr:$use_global_device_ids)>;

def AllToAllOp : CollectiveOp<"all_to_all",
    "Sends each process in a group one part of a tensor, and joins what arrives",
    (ins Dim:$split_dimension, Dim:$concat_dimension, Count:$split_count)>;

def CollectiveBroadcastOp : CollectiveOp<"collective_broadcast",
    "Gives all processes in a group the tensors of one",
    (ins UnitAttr:$has_dynamic_root)>;

let regions = (region OneBlock:$computation) in {
def AllReduceOp : CollectiveOp<"all_reduce",
    "Combines the tensors of all processes in a group, for each of them",
    (ins UnitAttr:$use_global_device_ids)>;

def CollectiveReduceOp : CollectiveOp<"collective_reduce",
    "Combines the tensors of all processes in a group, for one of them",
    (ins UnitAttr:$use_global_device_ids, UnitAttr:$has_dynamic_root)>;

def ReduceScatterOp : CollectiveOp<"reduce_scatter",
    "Combines the tensors of all processes in a group, and gives each a part",
    (ins Dim:$scatter_dimension, UnitAttr:$use_global_device_ids)>;
}

def CollectivePermuteOp : HloOp<"collective_permute",
    "Sends a tensor from each source process to its target", []> {
  let description = "A process that is nobody's target gets zeros.";
  let arguments = (ins Tensor:$operand, I64ElementsAttr:$source_target_pairs,
                       OptionalAttr<ChannelHandleAttr>:$channel_handle);
  let results = (outs Tensor:$result);
}

def CrossReplicaSumOp : TensorOp<"cross-replica-sum",
    "Adds up the tensors of all replicas in a group"> {
  let description = "It is deprecated: `all_reduce` can do the same.";
  let arguments = (ins Tensor:$operand, I64ElementsAttr:$replica_groups);
}

def AsyncStartOp : HloOp<"async_start",
    "Starts the collective or slice in its body, and does not wait for it", []> {
  let arguments = (ins Variadic<AnyValue>:$inputs);
  let results = (outs Future:$result);
  let regions = (region OneBlock:$body);
}

def AsyncDoneOp : HloOp<"async_done",
    "Waits for what an `async_start` began, and gives its results", []> {
  let arguments = (ins Future:$operand);
  let results = (outs Variadic<AnyValue>);
}
