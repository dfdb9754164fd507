// The dialect with its types and attributes.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/IR/TensorEncoding.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def StablehloDialect : Dialect {
  let name = "stablehlo";
  let cppNamespace = "::tlsp::hlo";
  let summary = "StableHLO, as its specification describes it";
  let hasConstantMaterializer = 1;
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
  private:
    void addAttributesAndTypes();
  }];
}

// Types

def Token : TypeDef<StablehloDialect, "Token"> {
  let mnemonic = "token";
  let summary = "token";
}

def Future : TypeDef<StablehloDialect, "Future"> {
  let mnemonic = "future";
  let summary = "future";
  let parameters = (ins ArrayRefParameter<"::mlir::Type">:$types);
  let assemblyFormat = "`<` $types `>`";
}

class TensorOfKinds<string kinds, string summary>
    : Type<CPred<"::tlsp::hlo::isTensorOf($_self, " # kinds # ")">,
           "a ranked tensor of " # summary, "::mlir::RankedTensorType">;

def Tensor : TensorOfKinds<"AnyElement", "StableHLO's element types">;
def Booleans : TensorOfKinds<"Boolean", "i1">;
def Integers : TensorOfKinds<"Integer", "integers">;
def Bits : TensorOfKinds<"Boolean | Integer", "booleans or integers">;
def Floats : TensorOfKinds<"Float | Quantized", "floats">;
def Inexact : TensorOfKinds<"Float | Complex | Quantized",
                            "floats or complex numbers">;
def Complexes : TensorOfKinds<"Complex", "complex numbers">;
def Numbers : TensorOfKinds<"Integer | Float | Complex | Quantized",
                            "integers, floats or complex numbers">;
def SignedNumbers : TensorOfKinds<"Signed | Float | Complex | Quantized",
    "signed integers, floats or complex numbers">;
def Reals : TensorOfKinds<"Boolean | Integer | Float",
                          "booleans, integers or floats">;
def Randoms : TensorOfKinds<"Integer | Float", "integers or floats">;
def QuantizedTensor : TensorOfKinds<"Quantized", "quantized numbers">;
def Indices : TensorOfKinds<"Integer | Index", "integers or indices">;

class OneOf<list<Type> types, string summary>
    : AnyTypeOf<types, summary>;
def TensorOrToken : OneOf<[Tensor, Token], "a ranked tensor or a token">;
def AnyValue : OneOf<[Tensor, Token, AnyTuple, AnyMemRef, Future],
                     "a ranked tensor, token, tuple or buffer">;
def CallValue : OneOf<[AnyValue, AnyUnrankedTensor],
                      "a tensor, token, tuple or buffer">;

// Attributes

class HloAttr<string name, string keyword> : AttrDef<StablehloDialect, name> {
  let mnemonic = keyword;
}

class HloEnum<string name, list<string> cases>
    : I32Enum<name, name, !foreach(i, !range(cases),
                                   I32EnumCase<cases[i], i>)> {
  let cppNamespace = "::tlsp::hlo";
}

def ComparisonDirection
    : HloEnum<"ComparisonDirection", ["EQ", "NE", "GE", "GT", "LE", "LT"]>;
def ComparisonType : HloEnum<"ComparisonType",
    ["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"]>;
def FftType : HloEnum<"FftType", ["FFT", "IFFT", "RFFT", "IRFFT"]>;
def Precision : HloEnum<"Precision", ["DEFAULT", "HIGH", "HIGHEST"]>;
def RngAlgorithm : HloEnum<"RngAlgorithm", ["DEFAULT", "THREE_FRY", "PHILOX"]>;
def RngDistribution : HloEnum<"RngDistribution", ["UNIFORM", "NORMAL"]>;
def Transpose : HloEnum<"Transpose",
    ["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"]>;
def AccuracyMode : HloEnum<"AccuracyMode", ["DEFAULT", "HIGHEST", "TOLERANCE"]>;

class HloEnumAttr<HloEnum cases, string keyword>
    : EnumAttr<StablehloDialect, cases, keyword>;

def ComparisonDirectionAttr
    : HloEnumAttr<ComparisonDirection, "comparison_direction">;
def ComparisonTypeAttr : HloEnumAttr<ComparisonType, "comparison_type">;
def FftTypeAttr : HloEnumAttr<FftType, "fft_type">;
def PrecisionAttr : HloEnumAttr<Precision, "precision">;
def RngAlgorithmAttr : HloEnumAttr<RngAlgorithm, "rng_algorithm">;
def RngDistributionAttr : HloEnumAttr<RngDistribution, "rng_distribution">;
def TransposeAttr : HloEnumAttr<Transpose, "transpose">;
def AccuracyModeAttr : HloEnumAttr<AccuracyMode, "result_accuracy_mode"> {
  let assemblyFormat = "`<` $value `>`";
}

def Precisions : TypedArrayAttrBase<PrecisionAttr, "a list of precisions">;

def DimList : ArrayRefParameter<"int64_t"> {
  let parser = "::tlsp::hlo::parseDimList($_parser)";
  let printer = "::tlsp::hlo::printIntegers($_printer, $_self)";
}

// Fields that may come in any order, and are left out when empty or 0.
class FieldsAttr<string name, string keyword, list<string> lists,
                 list<string> numbers = []> : HloAttr<name, keyword> {
  let parameters = !con(!dag(ins, !listsplat(DimList, !size(lists)), lists),
                        !dag(ins, !listsplat("int64_t", !size(numbers)),
                             numbers));
  let hasCustomAssemblyFormat = 1;
}

def GatherDimsAttr : FieldsAttr<"GatherDims", "gather",
    ["offset_dims", "collapsed_slice_dims", "operand_batching_dims",
     "start_indices_batching_dims", "start_index_map"], ["index_vector_dim"]>;
def ScatterDimsAttr : FieldsAttr<"ScatterDims", "scatter",
    ["update_window_dims", "inserted_window_dims", "input_batching_dims",
     "scatter_indices_batching_dims", "scatter_dims_to_operand_dims"],
    ["index_vector_dim"]>;
def DotDimsAttr : FieldsAttr<"DotDims", "dot",
    ["lhs_batching_dimensions", "rhs_batching_dimensions",
     "lhs_contracting_dimensions", "rhs_contracting_dimensions"]>;

// Each list has the two dims with a letter (`b, f` or `i, o`), and then the
// spatial ones.
def ConvDimsAttr : FieldsAttr<"ConvDims", "conv", ["input", "kernel", "output"]>;

def BoundsAttr : AttrDef<StablehloDialect, "Bounds",
                         [DeclareAttrInterfaceMethods<VerifiableTensorEncoding>]> {
  let mnemonic = "bounds";
  let parameters = (ins DimList:$bounds);
  let hasCustomAssemblyFormat = 1;
}

// Only a spelling: it parses as a BoundsAttr.
def TypeExtensionsAttr : HloAttr<"TypeExtensions", "type_extensions"> {
  let hasCustomAssemblyFormat = 1;
}

def ChannelHandleAttr : HloAttr<"ChannelHandle", "channel_handle"> {
  let parameters = (ins "int64_t":$handle, "int64_t":$type);
  let assemblyFormat = "`<` struct(params) `>`";
}

def AliasAttr : HloAttr<"Alias", "output_operand_alias"> {
  let parameters = (ins DimList:$output_tuple_indices, "int64_t":$operand_index,
                        DimList:$operand_tuple_indices);
  let assemblyFormat = "`<` struct(params) `>`";
}

def DotAlgorithmAttr : HloAttr<"DotAlgorithm", "dot_algorithm"> {
  let parameters = (ins "::mlir::Type":$lhs_precision_type,
      "::mlir::Type":$rhs_precision_type, "::mlir::Type":$accumulation_type,
      "int64_t":$lhs_component_count, "int64_t":$rhs_component_count,
      "int64_t":$num_primitive_operations, "bool":$allow_imprecise_accumulation);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def Tolerance : DefaultValuedParameter<"::llvm::APFloat",
                                       "::llvm::APFloat(0.0)"> {
  let comparator = "$_lhs.bitwiseIsEqual($_rhs)";
  let parser = "::tlsp::hlo::parseTolerance($_parser)";
  let printer = "$_printer.printFloat($_self)";
}

def AccuracyAttr : HloAttr<"Accuracy", "result_accuracy"> {
  let parameters = (ins Tolerance:$atol, Tolerance:$rtol,
                        DefaultValuedParameter<"int64_t", "0">:$ulps,
                        "::mlir::Attribute":$mode);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}
