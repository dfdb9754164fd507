#include "dialect/evaluate/RunFunction.h"
#include "dialect/evaluate/Literals.h"
#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace tlsp;
using namespace tlsp::eval;

/// A lazy element is computed each time that it is read, and only then is it
/// found to be undefined.
constexpr int64_t eagerElements = 1 << 22;

bool tlsp::isInputFor(Attribute input, Type type) {
  if (!isReadable(input))
    return false;
  if (auto parts = dyn_cast<ArrayAttr>(input)) {
    auto complex = dyn_cast<ComplexType>(type);
    return complex && llvm::all_of(parts, [&](Attribute part) {
             return isInputFor(part, complex.getElementType());
           });
  }
  Type given = cast<TypedAttr>(input).getType();
  if (!isa<TensorType, BaseMemRefType>(type))
    return given == type;
  return isa<TensorType>(given) &&
         getElementTypeOrSelf(given) == getElementTypeOrSelf(type) &&
         succeeded(verifyCompatibleShape(given, type));
}

static Data readInput(Attribute input, Type type, Frame &frame) {
  Data data = readLiteral(input, type, frame);
  if (!isa<BaseMemRefType>(type))
    return data;
  View view =
      layOut(data.getShape(), type, [](int64_t least) { return least; });
  view.buffer->getInitial = [width = frame.machine.getWidth(type)](int64_t) {
    return Scalar::poison(width);
  };
  copyElements(data, view, frame);
  return view;
}

static std::string spellResult(const Data &result, Type type,
                               Machine &machine) {
  if (!isa<IntegerType, IndexType, FloatType, ComplexType>(
          getElementTypeOrSelf(type)))
    unsupported("cannot write a result of this type as an attribute");
  machine.burn(countElements(result.getShape()));
  if (!result.isScalar())
    forEachIndex(result.getShape(), [&](IndexRef index) {
      require(!result.at(index).isPoison,
              "an element of a result is poison or was never set");
    });
  return spellLiteral(result, type);
}

std::optional<RunFailure> tlsp::runFunction(Operation *function,
                                            ArrayRef<Attribute> inputs,
                                            raw_ostream &out, int64_t fuel) {
  auto signature = cast<FunctionOpInterface>(function);
  Machine machine(function, getIndexWidth(function), fuel);
  machine.eagerElements = eagerElements;
  machine.output = &out;
  machine.current = function;
  try {
    Frame frame(machine);
    Values arguments;
    for (auto [input, type] :
         llvm::zip_equal(inputs, signature.getArgumentTypes()))
      arguments.push_back(readInput(input, type, frame));
    Values results = callFunction(function, arguments, machine);
    for (auto [result, type] : llvm::zip(results, signature.getResultTypes()))
      out << spellResult(result, type, machine) << "\n";
    return std::nullopt;
  } catch (const Stop &stop) {
    bool isUndefined =
        stop.kind == Stop::Kind::Undefined || stop.kind == Stop::Kind::Excluded;
    return RunFailure{machine.current,
                      (isUndefined ? "undefined behaviour: " : "") +
                          stop.reason};
  }
}
