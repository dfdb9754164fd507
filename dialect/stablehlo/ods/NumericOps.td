// Products, reductions, transforms and random numbers.

def DotOp : TensorOp<"dot", "The product of vectors or matrices",
    "$lhs `,` $rhs `` custom<Precisions>($precision_config)"> {
  let description = "It is deprecated: `dot_general` can do the same.";
  let arguments = (ins Tensor:$lhs, Tensor:$rhs,
                       OptionalAttr<Precisions>:$precision_config);
}

def DotGeneralOp : TensorOp<"dot_general",
    "Sums products over some dimensions, as a batched matmul does", [{
    $lhs `,` $rhs `,` custom<DotDims>($dot_dimension_numbers) ``
    custom<DotOptions>($precision_config, $algorithm)}]> {
  let description = [{
    `[2] x [1]` pairs dimension 2 of `lhs` with dimension 1 of `rhs`. The result
    has the batching dimensions, then the rest of `lhs`, then the rest of `rhs`,
    without the contracting ones.
  }];
  let arguments = (ins Tensor:$lhs, Tensor:$rhs,
                       DotDimsAttr:$dot_dimension_numbers,
                       OptionalAttr<Precisions>:$precision_config,
                       OptionalAttr<DotAlgorithmAttr>:$algorithm);
}

def EinsumOp : TensorOp<"einsum", "Sums products as an Einstein formula says",
    "$lhs `,` $rhs `,` `config` `=` $einsum_config"> {
  let description = "It is deprecated: `dot_general` can do the same.";
  let arguments = (ins Tensor:$lhs, Tensor:$rhs, StrAttr:$einsum_config);
}

def UnaryEinsumOp : TensorOp<"unary_einsum", "An `einsum` of one tensor",
    "$operand `,` `config` `=` $einsum_config"> {
  let arguments = (ins Tensor:$operand, StrAttr:$einsum_config);
}

defvar ConvAttrs = (ins OptionalAttr<Dims>:$window_strides,
    OptionalAttr<Dims>:$lhs_dilation, OptionalAttr<Dims>:$rhs_dilation,
    OptionalAttr<DenseBoolArrayAttr>:$window_reversal,
    ConvDimsAttr:$dimension_numbers, Count:$feature_group_count,
    Count:$batch_group_count, OptionalAttr<Precisions>:$precision_config);
defvar Padding = OptionalAttr<I64ElementsAttr>;

def ConvolutionOp : TensorOp<"convolution",
    "Slides a kernel over an input, and sums the products in each window", [{
    `(` operands `)` `dim_numbers` `=` custom<ConvDims>($dimension_numbers) `,`
    `window` `=` `{` custom<Window>($window_strides, $padding, $lhs_dilation,
                                    $rhs_dilation, $window_reversal) `}`}]> {
  let description = [{
    `dim_numbers` has the layouts of input, kernel and result: `b` is the batch,
    `f` the features, `i` and `o` the kernel's input and output features, and a
    number a spatial dimension.
  }];
  let arguments = !con((ins Tensor:$lhs, Tensor:$rhs, Padding:$padding), ConvAttrs);
}

def DynamicConvOp : TensorOp<"dynamic_conv",
    "A `convolution` whose padding is an operand"> {
  let arguments = !con((ins Tensor:$lhs, Tensor:$rhs, Integers:$padding), ConvAttrs);
}

class RegionOp<string mnemonic, string doc, list<Trait> traits = []>
    : HloOp<mnemonic, doc, traits # [RecursiveMemoryEffects]> {
  let results = (outs Variadic<Tensor>);
  let regions = (region OneBlock:$body);
}

def ReduceOp : RegionOp<"reduce", "Combines the elements along some dimensions",
    [SameVariadicOperandSize]> {
  let description = [{
    The result lacks those dimensions. The body may be applied in any order, and
    to `init` any number of times, so that should be its neutral value.
  }];
  let arguments = (ins Variadic<Tensor>:$inputs, Variadic<Tensor>:$init_values,
                       Dims:$dimensions);
  let hasCustomAssemblyFormat = 1;
}

def ReduceWindowOp : RegionOp<"reduce_window",
    "Combines the elements in each window, as pooling does",
    [SameVariadicOperandSize]> {
  let arguments = (ins Variadic<Tensor>:$inputs, Variadic<Tensor>:$init_values,
      Dims:$window_dimensions, OptionalAttr<Dims>:$window_strides,
      OptionalAttr<Dims>:$base_dilations, OptionalAttr<Dims>:$window_dilations,
      Padding:$padding);
}

def SelectAndScatterOp : RegionOp<"select_and_scatter",
    "Sends a value to one place in each window, as the gradient of pooling does"> {
  let description = [{
    The first region chooses an element of `operand` in each window. The second
    merges that window's element of `source` into the result at that place.
  }];
  let arguments = (ins Tensor:$operand, Tensor:$source, Tensor:$init_value,
      OptionalAttr<Dims>:$window_dimensions, OptionalAttr<Dims>:$window_strides,
      Padding:$padding);
  let results = (outs Tensor:$result);
  let regions = (region OneBlock:$select, OneBlock:$scatter);
}

def MapOp : RegionOp<"map", "Applies its body to the elements in each place"> {
  let arguments = (ins Variadic<Tensor>:$inputs, Dims:$dimensions);
  let results = (outs Tensor:$result);
}

def SortOp : RegionOp<"sort", "Sorts tensors together along one dimension"> {
  let description = [{
    The body gets two elements of each input, and says whether the first comes
    before the second.
  }];
  let arguments = (ins Variadic<Tensor>:$inputs, OptionalAttr<I64Attr>:$dimension,
                       Flag:$is_stable);
}

defvar NormAttrs = (ins F32Attr:$epsilon, Dim:$feature_index);

def BatchNormInferenceOp : TensorOp<"batch_norm_inference",
    "Normalizes each feature with a given mean and variance"> {
  let arguments = !con((ins Floats:$operand, Floats:$scale, Floats:$offset,
                            Floats:$mean, Floats:$variance), NormAttrs);
}

def BatchNormTrainingOp : HloOp<"batch_norm_training",
    "Normalizes each feature, and gives the mean and variance that it found"> {
  let arguments = !con((ins Floats:$operand, Floats:$scale, Floats:$offset),
                       NormAttrs);
  let results = (outs Floats:$output, Floats:$batch_mean, Floats:$batch_var);
}

def BatchNormGradOp : HloOp<"batch_norm_grad",
    "The gradients of `batch_norm_training`"> {
  let arguments = !con((ins Floats:$operand, Floats:$scale, Floats:$mean,
                            Floats:$variance, Floats:$grad_output), NormAttrs);
  let results = (outs Floats:$grad_operand, Floats:$grad_scale,
                      Floats:$grad_offset);
}

def CholeskyOp : TensorOp<"cholesky",
    "The Cholesky factor of each matrix in a batch"> {
  let arguments = (ins Inexact:$a, Flag:$lower);
  let assemblyFormat = [{
    $a (`,` `lower` `=` $lower^)? attr-dict `:`
    custom<OneType>(type($a), type($result))
  }];
}

def TriangularSolveOp : TensorOp<"triangular_solve",
    "Solves `a * x = b`, or `x * a = b`, for each triangular matrix in a batch"> {
  let arguments = (ins Inexact:$a, Inexact:$b, BoolAttr:$left_side,
      BoolAttr:$lower, BoolAttr:$unit_diagonal, TransposeAttr:$transpose_a);
}

def FftOp : TensorOp<"fft", "A Fourier transform over the last dimensions",
    "$operand `,` `type` `=` custom<Enum>($fft_type) `,` `length` `=` $fft_length"> {
  let description = [{
    `RFFT` takes floats, and keeps `n / 2 + 1` elements of the last dimension.
    `IRFFT` undoes it.
  }];
  let arguments = (ins Inexact:$operand, FftTypeAttr:$fft_type, Dims:$fft_length);
}

def RngOp : HloOp<"rng", "Random numbers, from a hidden state", []> {
  let description = [{
    `UNIFORM` draws from `a` up to `b`. `NORMAL` has the mean `a` and the
    standard deviation `b`.
  }];
  let arguments = (ins Reals:$a, Reals:$b, Indices:$shape,
                       RngDistributionAttr:$rng_distribution);
  let results = (outs Reals:$result);
  let assemblyFormat =
      WithSignature<"$a `,` $b `,` $shape `,` `distribution` `=` custom<Enum>($rng_distribution)">.format;
}

def RngBitGeneratorOp : HloOp<"rng_bit_generator",
    "Random bits from a given state, and the state after them"> {
  let arguments = (ins RngAlgorithmAttr:$rng_algorithm, Randoms:$initial_state);
  let results = (outs Randoms:$output_state, Randoms:$output);
  let assemblyFormat = WithSignature<"$initial_state `,` `algorithm` `=` custom<Enum>($rng_algorithm)">.format;
}
