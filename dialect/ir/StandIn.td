include "mlir/IR/OpBase.td"
include "mlir/IR/RegionKindInterface.td"

def StandInDialect : Dialect {
  let name = "tlsp";
  let cppNamespace = "::tlsp";
  let summary = "What takes the place of text that MLIR cannot read";
  let extraClassDeclaration = [{
    mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                   mlir::Type type) const override;
    void printAttribute(mlir::Attribute attribute,
                        mlir::DialectAsmPrinter &printer) const override;
    mlir::Type parseType(mlir::DialectAsmParser &parser) const override;
    void printType(mlir::Type type,
                   mlir::DialectAsmPrinter &printer) const override;

  private:
    mutable llvm::DenseMap<std::pair<uint64_t, mlir::Attribute>,
                           mlir::Attribute> distinctAttributes;
  }];
}

// It grants the ops inside nothing, such as an affine scope.
class StandInBase<string mnemonic, list<Trait> traits = []>
    : Op<StandInDialect, mnemonic, traits # [
        NoTerminator, DeclareOpInterfaceMethods<RegionKindInterface>]> {
  let arguments = (ins Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region VariadicRegion<AnyRegion>:$bodies);
  let extraClassDefinition = [{
    mlir::RegionKind $cppClass::getRegionKind(unsigned) {
      return mlir::RegionKind::SSACFG;
    }
  }];
}

def StandInOp : StandInBase<"stand_in"> {
  let summary = "A statement of an unknown dialect, or a broken one";
  let description = [{
    It has the operands, results and regions that the text shows, and unknown
    side effects. Nothing is hoisted out of its regions.
  }];
}

def StandInTerminatorOp : StandInBase<"stand_in_terminator", [Terminator]> {
  let summary = "A stand-in that ends its block";
  let successors = (successor VariadicSuccessor<AnySuccessor>:$targets);
}
