// What all ops share.

include "dialect/stablehlo/ods/StablehloBase.td"

def ConstrainedOp : OpInterface<"ConstrainedOp"> {
  let cppNamespace = "::tlsp::hlo";
  let methods = [InterfaceMethod<"States what the specification asks of the op",
      "void", "constrain", (ins "::tlsp::hlo::Constraints &":$c)>];
  let verify = "return ::tlsp::hlo::verifyConstraints($_op);";
  let verifyWithRegions = 1;
}

// No op has a folder, a pattern or the trait Commutative, since StableHLO's own
// have none: `canonicalize` must do here what it does there.
class HloOp<string mnemonic, string doc, list<Trait> traits = [NoMemoryEffect]>
    : Op<StablehloDialect, mnemonic,
         traits # [DeclareOpInterfaceMethods<ConstrainedOp>]> {
  let summary = doc;
  // One builder for all keeps the generated code small.
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "::mlir::TypeRange":$types,
      "::mlir::ValueRange":$operands,
      CArg<"::llvm::ArrayRef<::mlir::NamedAttribute>", "{}">:$attributes), [{
    buildOp($_state, types, operands, attributes);
  }]>];
}

class WithSignature<string head> {
  string format = head # " attr-dict `:` functional-type(operands, results)";
}

defvar Dims = DenseI64ArrayAttr;
defvar Dim = ConfinedAttr<I64Attr, [IntNonNegative]>;
defvar Count = ConfinedAttr<I64Attr, [IntPositive]>;
defvar Flag = OptionalAttr<BoolAttr>;
defvar OneBlock = SizedRegion<1>;

include "dialect/stablehlo/ods/ElementwiseOps.td"
include "dialect/stablehlo/ods/LayoutOps.td"
include "dialect/stablehlo/ods/NumericOps.td"
include "dialect/stablehlo/ods/ProgramOps.td"
