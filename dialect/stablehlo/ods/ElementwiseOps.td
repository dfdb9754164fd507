// Ops that compute each element of the result from those in the same place.

// `%a, %b : T`, or with a function type where the types differ.
class ShortOp<string mnemonic, string doc> : HloOp<mnemonic, doc> {
  let hasCustomAssemblyFormat = 1;
  code syntax = [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser,
                                         ::mlir::OperationState &state) {
      return parseShortOp(parser, state);
    }
    void $cppClass::print(::mlir::OpAsmPrinter &printer) {
      printShortOp(printer, *this);
    }
  }];
  let extraClassDefinition = syntax;
}

class ElementwiseOp<string mnemonic, string doc, Type type, string rule>
    : ShortOp<mnemonic, doc> {
  let results = (outs type:$result);
  let extraClassDefinition = syntax # [{
    void $cppClass::constrain(Constraints &c) { }] # rule # [{(*this, c); }
  }];
}

class UnaryOp<string mnemonic, Type type, string doc,
              string rule = "constrainSameTypes">
    : ElementwiseOp<mnemonic, doc, type, rule> {
  let arguments = (ins type:$operand);
}

class ApproximateOp<string mnemonic, string doc>
    : UnaryOp<mnemonic, Inexact, doc> {
  let description = [{
    It works on floats and complex numbers. `result_accuracy` may ask for the
    best implementation, or bound its error.
  }];
  let arguments = (ins Inexact:$operand,
                       OptionalAttr<AccuracyAttr>:$result_accuracy);
}

class BinaryOp<string mnemonic, Type type, string doc, string details = "">
    : ElementwiseOp<mnemonic, doc, type, "constrainSameTypes"> {
  let description = details #
      " Both operands and the result have one type: nothing is broadcast.";
  let arguments = (ins type:$lhs, type:$rhs);
}

def AbsOp : UnaryOp<"abs", SignedNumbers,
    "The magnitude of each element, which for a complex number is a float",
    "constrainRealPart">;
def CeilOp : UnaryOp<"ceil", Floats, "Rounds each element up">;
def ClzOp : UnaryOp<"count_leading_zeros", Integers,
    "Counts the zero bits above the highest one in each element">;
def ConvertOp : UnaryOp<"convert", Tensor,
    "Converts each element to the result's element type",
    "constrainSameShapes"> {
  let description = [{
    A float loses its fraction on the way to an integer, and a complex number
    its imaginary part on the way to a real one. All but zero becomes `true`.
  }];
}
def FloorOp : UnaryOp<"floor", Floats, "Rounds each element down">;
def ImagOp : UnaryOp<"imag", Inexact,
    "The imaginary part of each element, which for a float is zero",
    "constrainRealPart">;
def NegOp : UnaryOp<"negate", Numbers, "Changes the sign of each element">;
def NotOp : UnaryOp<"not", Bits, "Flips every bit of each element">;
def PopcntOp : UnaryOp<"popcnt", Integers,
    "Counts the bits that are set in each element">;
def RealOp : UnaryOp<"real", Inexact, "The real part of each element",
    "constrainRealPart">;
def RoundAwayOp : UnaryOp<"round_nearest_afz", Floats,
    "Rounds each element to a whole number, and a tie away from zero">;
def RoundEvenOp : UnaryOp<"round_nearest_even", Floats,
    "Rounds each element to a whole number, and a tie to the even one">;
def SignOp : UnaryOp<"sign", SignedNumbers,
    "Each element divided by its magnitude; zeros and NaN stay as they are">;

let results = (outs Booleans:$result) in
def IsFiniteOp : UnaryOp<"is_finite", Floats,
    "Whether each element is neither infinite nor NaN", "constrainSameShapes">;
let results = (outs QuantizedTensor:$result) in
def QuantizeOp : UnaryOp<"uniform_quantize", Floats,
    "Quantizes each element with the scale and zero point of the result's type",
    "constrainSameShapes">;
let results = (outs Floats:$result) in
def DequantizeOp : UnaryOp<"uniform_dequantize", QuantizedTensor,
    "The float that each quantized element stands for", "constrainSameShapes">;

def CbrtOp : ApproximateOp<"cbrt", "The cube root of each element">;
def CosineOp : ApproximateOp<"cosine", "The cosine of each element">;
def ExpOp : ApproximateOp<"exponential", "e to the power of each element">;
def Expm1Op : ApproximateOp<"exponential_minus_one",
    "`exp(x) - 1` of each element, accurate near zero">;
def LogOp : ApproximateOp<"log", "The natural logarithm of each element">;
def Log1pOp : ApproximateOp<"log_plus_one",
    "`log(1 + x)` of each element, accurate near zero">;
def LogisticOp : ApproximateOp<"logistic",
    "The sigmoid `1 / (1 + exp(-x))` of each element">;
def RsqrtOp : ApproximateOp<"rsqrt", "`1 / sqrt(x)` of each element">;
def SineOp : ApproximateOp<"sine", "The sine of each element">;
def SqrtOp : ApproximateOp<"sqrt", "The square root of each element">;
def TanOp : ApproximateOp<"tan", "The tangent of each element">;
def TanhOp : ApproximateOp<"tanh", "The hyperbolic tangent of each element">;

def AddOp : BinaryOp<"add", Tensor, "Adds element by element",
    "On booleans it is an or.">;
def AndOp : BinaryOp<"and", Bits, "The bitwise and of each pair of elements">;
def Atan2Op : BinaryOp<"atan2", Inexact,
    "The angle of each point, with y from `lhs` and x from `rhs`">;
def DivOp : BinaryOp<"divide", Numbers, "Divides element by element",
    "A quotient of integers is rounded toward zero.">;
def MaxOp : BinaryOp<"maximum", Tensor, "The greater of each pair of elements",
    "It is NaN if either is.">;
def MinOp : BinaryOp<"minimum", Tensor, "The lesser of each pair of elements",
    "It is NaN if either is.">;
def MulOp : BinaryOp<"multiply", Tensor, "Multiplies element by element",
    "On booleans it is an and.">;
def OrOp : BinaryOp<"or", Bits, "The bitwise or of each pair of elements">;
def PowOp : BinaryOp<"power", Numbers,
    "Raises each element of `lhs` to the power in `rhs`">;
def RemOp : BinaryOp<"remainder", Numbers,
    "What is left of each division", "It has the sign of `lhs`.">;
def ShiftLeftOp : BinaryOp<"shift_left", Integers,
    "Shifts each element of `lhs` left by `rhs` bits">;
def ShiftRightArithmeticOp : BinaryOp<"shift_right_arithmetic", Integers,
    "Shifts each element of `lhs` right by `rhs` bits, and repeats its top bit">;
def ShiftRightLogicalOp : BinaryOp<"shift_right_logical", Integers,
    "Shifts each element of `lhs` right by `rhs` bits, and fills with zeros">;
def SubtractOp : BinaryOp<"subtract", Numbers, "Subtracts element by element">;
def XorOp : BinaryOp<"xor", Bits,
    "The bitwise exclusive or of each pair of elements">;

def BitcastConvertOp : HloOp<"bitcast_convert",
    "Reads the same bits as another element type"> {
  let description = [{
    Where the widths differ, the side with the narrower type has one more
    dimension at the end, which holds the pieces of one wide element.
  }];
  let arguments = (ins Tensor:$operand);
  let results = (outs Tensor:$result);
  let assemblyFormat = WithSignature<"operands">.format;
}

def ClampOp : ShortOp<"clamp", "Limits each element to a range"> {
  let description = "Either end may be one value for all, as a tensor of rank 0.";
  let arguments = (ins Tensor:$min, Tensor:$operand, Tensor:$max);
  let results = (outs Tensor:$result);
}

def CompareOp : HloOp<"compare", "Compares element by element"> {
  let description = [{
    The direction is `EQ`, `NE`, `GE`, `GT`, `LE` or `LT`. With `TOTALORDER`,
    floats are ordered with their NaNs, and -0.0 comes before 0.0.
  }];
  let arguments = (ins Tensor:$lhs, Tensor:$rhs,
                       ComparisonDirectionAttr:$comparison_direction,
                       OptionalAttr<ComparisonTypeAttr>:$compare_type);
  let results = (outs Booleans:$result);
  let assemblyFormat =
      WithSignature<[{
    custom<Enum>($comparison_direction) `,` $lhs `,` $rhs
    (`,` custom<Enum>($compare_type)^)?}]>.format;
}

def ComplexOp : HloOp<"complex",
    "Makes complex numbers of real and imaginary parts"> {
  let arguments = (ins Floats:$lhs, Floats:$rhs);
  let results = (outs Complexes:$result);
  let assemblyFormat = [{
    operands attr-dict `:` custom<ComplexTypes>(type($lhs), type($rhs), type($result))
  }];
}

def ReducePrecisionOp : HloOp<"reduce_precision",
    "Rounds each element as a narrower float would, and keeps its type"> {
  let description = "`format = e5m10` has 5 bits of exponent and 10 of mantissa.";
  let arguments = (ins Floats:$operand,
                       ConfinedAttr<I32Attr, [IntPositive]>:$exponent_bits,
                       ConfinedAttr<I32Attr, [IntNonNegative]>:$mantissa_bits);
  let results = (outs Floats:$result);
  let assemblyFormat = [{
    $operand `,` `format` `=` custom<FloatFormat>($exponent_bits, $mantissa_bits)
    attr-dict `:` custom<OneType>(type($operand), type($result))
  }];
}

def SelectOp : HloOp<"select", "Takes each element from one of two tensors"> {
  let description = "A `pred` of rank 0 chooses for all elements.";
  let arguments = (ins Booleans:$pred, Tensor:$on_true, Tensor:$on_false);
  let results = (outs Tensor:$result);
  let assemblyFormat = [{
    operands attr-dict `:`
    custom<SelectTypes>(type($pred), type($on_true), type($on_false), type($result))
  }];
}
