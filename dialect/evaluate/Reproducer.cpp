// It writes text, because to build the ops would load their dialects, and with
// them patterns that the user's compiler would not have.

#include "dialect/evaluate/Reproducer.h"
#include "dialect/evaluate/Literals.h"
#include "dialect/ir/Foreign.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp::eval {
namespace {

constexpr int64_t maxSpelledElements = 256;
using Reads = std::map<int64_t, Scalar>;

std::string spellAll(TypeRange types) {
  return llvm::join(llvm::map_range(types, [](Type t) { return spell(t); }),
                    ", ");
}

/// The body of @main.
struct Caller {
  std::string define(const Twine &op) {
    std::string name = formatv("%v{0}", names++);
    text += ("  " + name + " = " + op + "\n").str();
    return name;
  }
  std::string index(int64_t number) {
    return define("arith.constant " + Twine(number) + " : index");
  }
  std::string indices(IndexRef numbers) {
    SmallVector<std::string> each;
    for (int64_t number : numbers)
      each.push_back(index(number));
    return llvm::join(each, ", ");
  }
  std::string constant(const Data &data, Type type) {
    if (isa<ComplexType>(type))
      return define("complex.constant " + spellLiteral(data, type) + " : " +
                    spell(type));
    return define("arith.constant " + spellLiteral(data, type));
  }

  std::string makeTensor(const Data &data, TensorType type,
                         const Reads &reads) {
    Type element = type.getElementType();
    std::string known = spell(RankedTensorType::get(data.getShape(), element)),
                name;
    if (countElements(data.getShape()) <= maxSpelledElements) {
      name = constant(data, type);
    } else {
      name = define(formatv("tensor.splat {0} : {1}",
                            constant(data.atPosition(0), element), known));
      for (const auto &[position, value] : Reads(reads))
        name = define(formatv(
            "tensor.insert {0} into {1}[{2}] : {3}", constant(value, element),
            name, indices(delinearize(position, data.getShape())), known));
    }
    return known == spell(type) ? name
                                : define(formatv("tensor.cast {0} : {1} to {2}",
                                                 name, known, spell(type)));
  }

  std::string makeMemRef(const View &view, MemRefType type,
                         const Reads &reads) {
    auto &[flat, flatType] = buffers[view.buffer->identity];
    if (flat.empty()) {
      flatType = MemRefType::get(view.buffer->size, type.getElementType(),
                                 AffineMap(), type.getMemorySpace());
      flat = define("memref.alloc() : " + spell(flatType));
      for (int64_t i = 0;
           view.buffer->size <= maxSpelledElements && i < view.buffer->size;
           ++i)
        view.buffer->getInitial(i);
      for (const auto &[cell, value] : reads) {
        std::string stored = constant(value, type.getElementType()),
                    at = index(cell);
        text += formatv("  memref.store {0}, {1}[{2}] : {3}\n", stored, flat,
                        at, spell(flatType));
      }
    }
    auto mixed = [&](IndexRef actual, IndexRef typed) {
      SmallVector<std::string> each;
      for (auto [number, known] : llvm::zip(actual, typed))
        each.push_back(ShapedType::isDynamic(known) ? index(number)
                                                    : std::to_string(known));
      return llvm::join(each, ", ");
    };
    auto [strides, offset] = type.getStridesAndOffset();
    std::string layout = "offset: [" + mixed(view.offset, offset);
    layout += "], sizes: [" + mixed(view.sizes, type.getShape());
    layout += "], strides: [" + mixed(view.strides, strides);
    return define(formatv("memref.reinterpret_cast {0} to {1}] : {2} to {3}",
                          flat, layout, spell(flatType), spell(type)));
  }

  /// Prints an element if one is given, and else the sizes and the layout.
  void show(const std::string &name, Type type,
            const std::optional<Index> &at) {
    auto shaped = dyn_cast<ShapedType>(type);
    StringRef dialect = isa<TensorType>(type) ? "tensor" : "memref";
    if (auto complex = dyn_cast<ComplexType>(type)) {
      for (StringRef part : {"re", "im"})
        show(define(formatv("complex.{0} {1} : {2}", part, name, spell(type))),
             complex.getElementType(), {});
    } else if (type.isIntOrIndexOrFloat() || isa<VectorType>(type)) {
      text += formatv("  vector.print {0} : {1}\n", name, spell(type));
      // Six digits may hide the difference.
      if (auto real = dyn_cast<FloatType>(getElementTypeOrSelf(type));
          real && real.getWidth() <= 64) {
        Type bits = IntegerType::get(type.getContext(), real.getWidth());
        bits = shaped ? shaped.clone(bits) : bits;
        show(define(formatv("arith.bitcast {0} : {1} to {2}", name, spell(type),
                            spell(bits))),
             bits, {});
      }
    } else if (shaped && shaped.hasRank() && at) {
      show(define(formatv("{0}.{1} {2}[{3}] : {4}", dialect,
                          dialect == "tensor" ? "extract" : "load", name,
                          indices(*at), spell(type))),
           shaped.getElementType(), {});
    } else if (auto memref = dyn_cast<MemRefType>(type);
               memref && memref.isStrided()) {
      SmallVector<Type> types(2 + 2 * memref.getRank(),
                              IndexType::get(type.getContext()));
      types[0] = MemRefType::get({}, memref.getElementType(), AffineMap(),
                                 memref.getMemorySpace());
      std::string all = formatv("%v{0}", names++);
      text += formatv(
          "  {0}:{1} = memref.extract_strided_metadata {2} : {3} -> {4}\n", all,
          types.size(), name, spell(type), spellAll(types));
      for (size_t i = 1; i < types.size(); ++i)
        show(formatv("{0}#{1}", all, i), types[i], {});
    } else if (shaped && shaped.hasRank()) {
      for (int64_t i = 0; i < shaped.getRank(); ++i)
        show(define(formatv("{0}.dim {1}, {2} : {3}", dialect, name, index(i),
                            spell(type))),
             IndexType::get(type.getContext()), {});
    }
  }

  std::string text;
  unsigned names = 0;
  std::map<uint64_t, std::pair<std::string, Type>> buffers;
};

bool canSpell(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  auto memref = dyn_cast<MemRefType>(type);
  return isa<IntegerType, IndexType, FloatType, ComplexType>(
             getElementTypeOrSelf(type)) &&
         !(vector && vector.isScalable()) && !isa<UnrankedMemRefType>(type) &&
         !(memref && !memref.isStrided());
}

/// Whether a run of the ops alone does what their trial did.
bool canRunAlone(const Experiment::Side &side) {
  auto check = [](Operation *op) {
    return !isa<CallOpInterface>(op) &&
                   (canEvaluate(op) || op->hasTrait<OpTrait::IsTerminator>())
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  if (side.group.body && side.group.body->walk(check).wasInterrupted())
    return false;
  return llvm::none_of(side.actions, [&](Experiment::Action action) {
    return action.kind <= Experiment::Action::Kind::Context &&
           action.op->walk(check).wasInterrupted();
  });
}

std::string print(Operation *op) {
  std::string text;
  llvm::raw_string_ostream out(text);
  op->print(out, OpPrintingFlags().useLocalScope().assumeVerified());
  return text + "\n";
}

/// Copies the globals that the ops name.
std::string writeSymbols(Operation *ops, Operation *scope) {
  SetVector<Operation *> symbols;
  ops->walk([&](Operation *op) {
    op->getAttrDictionary().walk([&](SymbolRefAttr name) {
      if (Operation *symbol = SymbolTable::lookupNearestSymbolFrom(scope, name))
        symbols.insert(symbol);
    });
  });
  std::string text;
  for (Operation *symbol : symbols) {
    OwningOpRef<Operation *> copy = symbol->cloneWithoutRegions();
    SymbolTable::setSymbolVisibility(*copy, SymbolTable::Visibility::Private);
    text += print(*copy);
  }
  return text;
}

/// Gives the types of the results, or none if an op cannot stand alone.
std::optional<SmallVector<Type>> writeFunction(const Experiment &experiment,
                                               const Trial &trial,
                                               std::string &text) {
  Operation *scope = trial.machine.scope;
  const Experiment::Side &side = experiment.before;
  if (Region *body = side.group.body) {
    auto type = body->getParentOp()->getAttrOfType<TypeAttr>("function_type");
    if (body->getParentOp()->getName().getStringRef() != "func.func")
      return std::nullopt;
    OwningOpRef<Operation *> copy = body->getParentOp()->clone();
    SymbolTable::setSymbolName(*copy, "reproduce");
    text = writeSymbols(*copy, scope) + print(*copy);
    return llvm::to_vector(cast<FunctionType>(type.getValue()).getResults());
  }

  OwningOpRef<ModuleOp> holder =
      ModuleOp::create(UnknownLoc::get(scope->getContext()));
  Block *block = holder->getBody();
  IRMapping copies;
  for (Value input : llvm::make_first_range(trial.inputs))
    copies.map(input, block->addArgument(input.getType(), holder->getLoc()));
  auto find = [&](Value value) { return copies.lookup(side.resolve(value)); };
  SmallVector<Value> results, handedOver;
  for (auto [kind, op] : side.actions) {
    if (kind > Experiment::Action::Kind::Context)
      continue;
    if (op->getName().getStringRef() == "tensor.parallel_insert_slice")
      return std::nullopt;
    for (Value value : getOuterValues(op))
      copies.map(value, find(value));
    if (op->hasTrait<OpTrait::IsTerminator>())
      llvm::append_range(handedOver, llvm::map_range(op->getOperands(), find));
    else
      block->push_back(op->clone(copies));
  }
  llvm::append_range(results, llvm::map_range(side.group.results, find));
  results.append(handedOver);

  text = writeSymbols(*holder, scope);
  llvm::raw_string_ostream out(text);
  AsmState state(*holder, OpPrintingFlags().useLocalScope().assumeVerified());
  std::string types = spellAll(ValueRange(results).getTypes());
  out << "func.func @reproduce(";
  llvm::interleaveComma(block->getArguments(), out, [&](Value argument) {
    argument.printAsOperand(out, state);
    out << ": " << argument.getType();
  });
  out << ") -> (" << types << ") {\n";
  for (Operation &op : *block) {
    std::string lines;
    llvm::raw_string_ostream stream(lines);
    op.print(stream, state);
    for (StringRef line : llvm::split(lines, '\n'))
      out << "  " << line << "\n";
  }
  out << "  return ";
  llvm::interleaveComma(
      results, out, [&](Value result) { result.printAsOperand(out, state); });
  out << (results.empty() ? "" : " : ") << types << "\n}\n";
  return llvm::to_vector(ValueRange(results).getTypes());
}

} // namespace

std::string writeReproducer(const Experiment &experiment, const Trial &trial,
                            const Difference &difference,
                            std::map<uint64_t, Reads> &reads) {
  if (!canRunAlone(experiment.before) ||
      (trial.machine.usedVscale && trial.machine.vscale != 1))
    return "";
  std::string text;
  std::optional<SmallVector<Type>> results =
      writeFunction(experiment, trial, text);
  if (!results)
    return "";
  Caller caller;
  SmallVector<std::string> arguments;
  SmallVector<Type> types;
  for (auto [i, input] : llvm::enumerate(trial.inputs)) {
    const Data &data = input.second;
    Type type = types.emplace_back(input.first.getType());
    if (!canSpell(type))
      return "";
    arguments.push_back(
        data.view ? caller.makeMemRef(*data.view, cast<MemRefType>(type),
                                      reads[data.view->buffer->identity])
        : isa<TensorType>(type)
            ? caller.makeTensor(data, cast<TensorType>(type), reads[i + 1])
            : caller.constant(data, type));
  }
  caller.text += formatv(
      "  {0}call @reproduce({1}) : ({2}) -> ({3})\n",
      results->empty() ? "" : formatv("%r:{0} = ", results->size()).str(),
      llvm::join(arguments, ", "), spellAll(types), spellAll(*results));
  for (auto [i, type] : llvm::enumerate(*results))
    if (difference.result.value_or(i) == i)
      caller.show(formatv("%r#{0}", i), type,
                  difference.result ? difference.index : std::nullopt);
  if (auto entry = caller.buffers.find(difference.buffer);
      entry != caller.buffers.end())
    caller.show(entry->second.first, entry->second.second, difference.index);
  text += "func.func @main() {\n" + caller.text + "  return\n}\n";
  if (unsigned width = trial.machine.indexWidth; width != 64)
    text = formatv("module attributes {{dlti.dl_spec = #dlti.dl_spec<index = "
                   "{0}>} {{\n{1}}\n",
                   width, text);
  return respellForeign(text);
}

} // namespace tlsp::eval
