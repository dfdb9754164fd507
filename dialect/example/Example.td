include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def ExampleDialect : Dialect {
  let name = "example";
  let cppNamespace = "::example";
  let summary = "A small dialect that shows what a plugin gains";
  // Without this, MLIR drops every fold that gives a constant.
  let hasConstantMaterializer = 1;
}

class ExampleOp<string mnemonic, list<Trait> traits = []>
    : Op<ExampleDialect, mnemonic, traits> {
  let hasFolder = 1;
}

def ConstantOp : ExampleOp<"constant",
    [ConstantLike, Pure, AllTypesMatch<["value", "result"]>]> {
  let summary = "A constant tensor";
  let description = [{ Unlike `arith.constant`, it may hold signed integers. }];
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs AnyStaticShapeTensor:$result);
  let assemblyFormat = "attr-dict $value";
}

// `SameOperandsAndResultShape` lets the shape analysis see through these two.
def SignOp : ExampleOp<"sign", [Pure, SameOperandsAndResultShape]> {
  let summary = "-1, 0 or 1 for each element; 0 for a NaN";
  let arguments = (ins TensorOf<[F32]>:$input);
  let results = (outs TensorOf<[SI32]>:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result)";
}

def LessThanOp : ExampleOp<"less_than",
    [Pure, SameOperandsAndResultShape, SameTypeOperands]> {
  let summary = "Compares element by element; false for a NaN";
  let arguments = (ins TensorOf<[F32]>:$lhs, TensorOf<[F32]>:$rhs);
  let results = (outs TensorOf<[I1]>:$result);
  let assemblyFormat =
      "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)";
}

def CopyRowsOp : ExampleOp<"copy_rows", [AllTypesMatch<["front", "back"]>]> {
  let summary = "Copies a buffer through two staging buffers, used in turn";
  let description = [{
    Casts fold into `source` and `target`. The staging buffers share one type,
    so their casts stay.
  }];
  let arguments = (ins
      Arg<AnyRankedOrUnrankedMemRef, "", [MemRead]>:$source,
      Arg<AnyRankedOrUnrankedMemRef, "", [MemWrite]>:$target,
      Arg<AnyMemRef, "", [MemRead, MemWrite]>:$front,
      Arg<AnyMemRef, "", [MemRead, MemWrite]>:$back);
  let assemblyFormat = [{
    $source `to` $target `through` $front `,` $back attr-dict
    `:` type($source) `to` type($target) `through` type($front)
  }];
}
