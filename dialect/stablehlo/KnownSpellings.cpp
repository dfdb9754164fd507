#include "dialect/stablehlo/KnownSpellings.h"
#include "dialect/stablehlo/StablehloOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tlsp::hlo {

static constexpr StringRef mnemonics =
    "bounds channel_handle comparison_direction comparison_type conv dot "
    "dot_algorithm fft_type future gather output_operand_alias precision "
    "result_accuracy result_accuracy_mode rng_algorithm rng_distribution "
    "scatter token transpose type_extensions";

static constexpr StringRef keywords =
    // Of ops
    "across algorithm applies attributes batching_dims cond config "
    "contracting_dims dim dim_numbers dimensions dims distribution do format "
    "high init interior length lhs_dilate low lower pad reducer reverse "
    "rhs_dilate sizes stride type window x "
    // Of attributes
    "accumulation_type allow_imprecise_accumulation atol handle "
    "lhs_component_count lhs_precision_type mode num_primitive_operations "
    "operand_index operand_tuple_indices output_tuple_indices raw "
    "rhs_component_count rhs_precision_type rtol ulps "
    // Of enums
    "ADJOINT DEFAULT EQ FFT FLOAT GE GT HIGHEST IFFT IRFFT LE LT NE NORMAL "
    "NOTYPE NO_TRANSPOSE PHILOX RFFT SIGNED THREE_FRY TOLERANCE TOTALORDER "
    "TRANSPOSE_INVALID UNIFORM UNSIGNED "
    // Of MLIR
    "array complex dense dense_resource false index loc memref sparse tensor "
    "true tuple";

/// CHLO and MHLO have these, from where ops move to StableHLO.
static constexpr StringRef likelyOps[] = {"atan", "atanh", "log2", "scan",
                                          "sinh"};

void addUnlessPresent(MLIRContext &context) {
  StringRef name = StablehloDialect::getDialectNamespace();
  if (context.getLoadedDialect(name) ||
      context.getDialectRegistry().getDialectAllocator(name))
    return;
  DialectRegistry registry;
  registry.insert<StablehloDialect>();
  context.appendDialectRegistry(registry);
}

bool isBuiltIn(Dialect *dialect) {
  return isa_and_present<StablehloDialect>(dialect);
}

bool isBuiltInName(StringRef name, MLIRContext &context) {
  return name.split('.').first == StablehloDialect::getDialectNamespace() &&
         isBuiltIn(context.getOrLoadDialect(name.split('.').first));
}

/// Less for a nearer miss; nothing for a word that is too far off to be a slip.
static std::optional<unsigned> measureMiss(StringRef typed, StringRef known) {
  unsigned distance = typed.edit_distance_insensitive(known);
  // Such as `mul` for `multiply`, or a name that is half typed.
  if (known.starts_with(typed))
    return 2 * distance;
  if (distance <= (known.size() < 8 ? 1 : 2) ||
      (distance == 2 && std::ranges::is_permutation(typed, known)))
    return 2 * distance + 1;
  return std::nullopt;
}

StringRef findMeantOp(StringRef name, MLIRContext &context) {
  auto [dialect, typed] = name.split('.');
  StringRef meant;
  unsigned best = UINT_MAX;
  if (!llvm::is_contained(likelyOps, typed))
    for (OperationName op : context.getRegisteredOperationsByDialect(dialect))
      if (auto miss = measureMiss(typed, op.stripDialect());
          miss && miss < best)
        std::tie(meant, best) = std::pair(op.getStringRef(), *miss);
  return meant;
}

template <typename... Ops>
static bool hasParser(TypeID op) {
  return ((op == TypeID::get<Ops>() && requires { &Ops::parse; }) || ...);
}

static bool hasCustomForm(OperationName op) {
  return hasParser<
#define GET_OP_LIST
#include "dialect/stablehlo/op.cpp.inc"
      >(op.getTypeID());
}

static bool isFarFromAll(StringRef typed, const auto &names) {
  return llvm::none_of(
      names, [&](StringRef known) { return measureMiss(typed, known); });
}

bool isNewerMnemonic(StringRef mnemonic) {
  return isFarFromAll(mnemonic, llvm::split(mnemonics, ' '));
}

bool isNewerKeyword(StringRef word) {
  return isNewerMnemonic(word) && isFarFromAll(word, getDimensionFields()) &&
         isFarFromAll(word, llvm::split(keywords, ' '));
}

bool isNewerClause(StringRef word, OperationName op) {
  return !hasCustomForm(op) &&
         (llvm::is_contained(op.getAttributeNames(), word) ||
          llvm::is_contained(getDimensionFields(), word));
}

bool isNewerProperty(StringRef key, OperationName op) {
  auto has = [&](OperationName other) {
    return llvm::is_contained(other.getAttributeNames(), key);
  };
  // That of another op shows that the op's name is the mistake.
  return !has(op) && isFarFromAll(key, op.getAttributeNames()) &&
         llvm::none_of(op.getContext()->getRegisteredOperationsByDialect(
                           op.getDialectNamespace()),
                       has);
}

} // namespace tlsp::hlo
