// Ops that make tensors, or move their elements about.

class TensorOp<string mnemonic, string doc, string operands = "">
    : HloOp<mnemonic, doc> {
  let results = (outs Tensor:$result);
  let assemblyFormat = !if(!empty(operands), ?, WithSignature<operands>.format);
}

def ConstantOp : HloOp<"constant", "A tensor whose elements are given",
    [Pure, ConstantLike,
     DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let arguments = (ins ElementsAttr:$value);
  let results = (outs Tensor:$output);
  let hasCustomAssemblyFormat = 1;
  let hasFolder = 1;
}

def IotaOp : TensorOp<"iota",
    "A tensor whose elements are their own index along one dimension"> {
  let arguments = (ins Dim:$iota_dimension);
  let assemblyFormat = "`dim` `=` $iota_dimension attr-dict `:` type($result)";
}

def DynamicIotaOp : TensorOp<"dynamic_iota",
    "An `iota` whose shape is an operand",
    "$output_shape `,` `dim` `=` $iota_dimension"> {
  let arguments = (ins Indices:$output_shape, Dim:$iota_dimension);
}

def BroadcastOp : TensorOp<"broadcast",
    "Repeats a tensor along new dimensions in front",
    "$operand `,` `sizes` `=` $broadcast_sizes"> {
  let description = "It is deprecated: `broadcast_in_dim` can do the same.";
  let arguments = (ins Tensor:$operand, Dims:$broadcast_sizes);
}

def BroadcastInDimOp : TensorOp<"broadcast_in_dim",
    "Repeats a tensor to fill a larger shape",
    "$operand `,` `dims` `=` $broadcast_dimensions"> {
  let description = [{
    Dimension `i` of the operand becomes dimension `dims[i]` of the result. It
    has the same size there, unless its size is 1.
  }];
  let arguments = (ins Tensor:$operand, Dims:$broadcast_dimensions);
}

def DynamicBroadcastInDimOp : TensorOp<"dynamic_broadcast_in_dim",
    "A `broadcast_in_dim` whose result's shape is an operand",
    "$operand `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions"> {
  let description = [{
    Dimension `i` of the operand becomes dimension `dims[i]` of the result. It
    has the same size there, unless its size is 1.
  }];
  let arguments = (ins Tensor:$operand, Indices:$output_dimensions,
                       Dims:$broadcast_dimensions,
                       OptionalAttr<Dims>:$known_expanding_dimensions,
                       OptionalAttr<Dims>:$known_nonexpanding_dimensions);
}

def ReshapeOp : TensorOp<"reshape",
    "The same elements, in row-major order, in another static shape",
    "operands"> {
  let arguments = (ins Tensor:$operand);
}

def DynamicReshapeOp : TensorOp<"dynamic_reshape",
    "A `reshape` whose result's shape is an operand", "operands"> {
  let arguments = (ins Tensor:$operand, Indices:$output_shape);
}

def TransposeOp : TensorOp<"transpose", "Reorders a tensor's dimensions",
    "$operand `,` `dims` `=` $permutation"> {
  let description = "Dimension `i` of the result is `dims[i]` of the operand.";
  let arguments = (ins Tensor:$operand, Dims:$permutation);
}

def ReverseOp : TensorOp<"reverse",
    "Reverses the order of the elements along some dimensions"> {
  let arguments = (ins Tensor:$operand, Dims:$dimensions);
  let assemblyFormat = [{
    $operand `,` `dims` `=` $dimensions attr-dict `:`
    custom<OneType>(type($operand), type($result))
  }];
}

def ConcatenateOp : TensorOp<"concatenate", "Joins tensors along one dimension",
    "custom<LeadingOperands>($inputs) `dim` `=` $dimension"> {
  let description = "In each other dimension they have the same size.";
  let arguments = (ins Variadic<Tensor>:$inputs, Dim:$dimension);
}

def PadOp : TensorOp<"pad", "Puts a value around and between the elements", [{
    $operand `,` $padding_value `,` `low` `=` $edge_padding_low `,`
    `high` `=` $edge_padding_high `,` `interior` `=` $interior_padding}]> {
  let description = [{
    A size `n` becomes `low + n + (n - 1) * interior + high`. A negative `low`
    or `high` cuts elements off.
  }];
  let arguments = (ins Tensor:$operand, Tensor:$padding_value,
                       Dims:$edge_padding_low, Dims:$edge_padding_high,
                       Dims:$interior_padding);
}

def DynamicPadOp : TensorOp<"dynamic_pad", "A `pad` whose amounts are operands",
    "operands"> {
  let arguments = (ins Tensor:$operand, Tensor:$padding_value,
                       Indices:$edge_padding_low, Indices:$edge_padding_high,
                       Indices:$interior_padding);
}

def SliceOp : TensorOp<"slice", "A part of a tensor, at fixed places",
    "$operand custom<Ranges>($start_indices, $limit_indices, $strides)"> {
  let description = [{
    Each dimension has a range `start:limit` or `start:limit:stride`, which
    stops before `limit`.
  }];
  let arguments = (ins Tensor:$operand, Dims:$start_indices,
                       Dims:$limit_indices, Dims:$strides);
}

def RealDynamicSliceOp : TensorOp<"real_dynamic_slice",
    "A `slice` whose starts, limits and strides are operands", "operands"> {
  let arguments = (ins Tensor:$operand, Indices:$start_indices,
                       Indices:$limit_indices, Indices:$strides);
}

def DynamicSliceOp : TensorOp<"dynamic_slice",
    "A part of a tensor, of fixed size, at a computed place",
    "$operand `,` custom<LeadingOperands>($start_indices) `sizes` `=` $slice_sizes"> {
  let description = "A start is moved as far as it takes for the slice to fit.";
  let arguments = (ins Tensor:$operand, Variadic<Integers>:$start_indices,
                       Dims:$slice_sizes);
}

def DynamicUpdateSliceOp : TensorOp<"dynamic_update_slice",
    "A copy of a tensor with a part replaced, at a computed place", "operands"> {
  let description = "A start is moved as far as it takes for the update to fit.";
  let arguments = (ins Tensor:$operand, Tensor:$update,
                       Variadic<Integers>:$start_indices);
}

def GetDimensionSizeOp : TensorOp<"get_dimension_size",
    "The size of one dimension, as a `tensor<i32>`",
    "$operand `,` `dim` `=` $dimension"> {
  let arguments = (ins Tensor:$operand, Dim:$dimension);
}

def SetDimensionSizeOp : TensorOp<"set_dimension_size",
    "Says how much of one dimension is in use; its old size becomes the bound",
    "$operand `,` $size `,` `dim` `=` $dimension"> {
  let arguments = (ins Tensor:$operand, Integers:$size, Dim:$dimension);
}

def GatherOp : TensorOp<"gather", "Collects slices at the given indices"> {
  let description = [{
    Each vector along `index_vector_dim` of the indices starts a slice of
    `slice_sizes`. The result has the slice at its `offset_dims`, without the
    collapsed and batching dimensions, and elsewhere the indices' other sizes.
  }];
  let arguments = (ins Tensor:$operand, Integers:$start_indices,
                       GatherDimsAttr:$dimension_numbers, Dims:$slice_sizes,
                       Flag:$indices_are_sorted);
}

def DynamicGatherOp : TensorOp<"dynamic_gather",
    "A `gather` whose slice sizes are an operand"> {
  let arguments = (ins Tensor:$operand, Integers:$start_indices,
                       Integers:$slice_sizes, GatherDimsAttr:$dimension_numbers,
                       Flag:$indices_are_sorted);
}

def TorchIndexSelectOp : TensorOp<"torch_index_select",
    "Picks slices along one dimension, as PyTorch's `index_select` does"> {
  let description = "It is deprecated: `gather` can do the same.";
  let arguments = (ins Tensor:$operand, Tensor:$index, I64Attr:$dim,
                       I64Attr:$batch_dims);
}

def ScatterOp : HloOp<"scatter", "Merges slices into tensors at the given indices",
    [RecursiveMemoryEffects, SameVariadicOperandSize]> {
  let description = [{
    The region combines an element of the inputs with one of the updates. What
    would fall outside the inputs is dropped.
  }];
  let arguments = (ins Variadic<Tensor>:$inputs,
                       RankedTensorOf<[AnyInteger, Index]>:$scatter_indices,
                       Variadic<Tensor>:$updates,
                       ScatterDimsAttr:$scatter_dimension_numbers,
                       Flag:$indices_are_sorted, Flag:$unique_indices);
  let results = (outs Variadic<Tensor>);
  let regions = (region OneBlock:$update_computation);
}
