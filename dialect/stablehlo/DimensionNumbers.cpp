// The syntax of the attributes that say which dimension plays which part.

#include "dialect/stablehlo/StablehloDialect.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp::hlo;
using Integers = SmallVector<int64_t>;

ParseResult tlsp::hlo::parseIntegers(AsmParser &parser, Integers &integers) {
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
    return parser.parseInteger(integers.emplace_back());
  });
}

void tlsp::hlo::printIntegers(AsmPrinter &printer, ArrayRef<int64_t> integers) {
  printer << '[';
  llvm::interleaveComma(integers, printer);
  printer << ']';
}

static constexpr StringRef gatherFields[] = {
    "offset_dims",           "collapsed_slice_dims",
    "operand_batching_dims", "start_indices_batching_dims",
    "start_index_map",       "index_vector_dim"};
static constexpr StringRef scatterFields[] = {
    "update_window_dims",           "inserted_window_dims",
    "input_batching_dims",          "scatter_indices_batching_dims",
    "scatter_dims_to_operand_dims", "index_vector_dim"};
static constexpr StringRef dotFields[] = {
    "lhs_batching_dimensions", "rhs_batching_dimensions",
    "lhs_contracting_dimensions", "rhs_contracting_dimensions"};
static constexpr StringRef convFields[] = {
    "input_batch_dimension",           "input_feature_dimension",
    "input_spatial_dimensions",        "kernel_input_feature_dimension",
    "kernel_output_feature_dimension", "kernel_spatial_dimensions",
    "output_batch_dimension",          "output_feature_dimension",
    "output_spatial_dimensions"};

SmallVector<StringRef> tlsp::hlo::getDimensionFields() {
  return llvm::to_vector_of<StringRef>(llvm::concat<const StringRef>(
      gatherFields, scatterFields, dotFields, convFields));
}

static bool isOneNumber(StringRef field) {
  return field.ends_with("_dim") || field.ends_with("_dimension");
}

/// From behind the `<`. Gives a list for each field.
static ParseResult parseFields(AsmParser &parser, ArrayRef<StringRef> fields,
                               std::vector<Integers> &values) {
  for (StringRef field : fields)
    values.emplace_back(isOneNumber(field), 0);
  SmallVector<StringRef> seen;
  while (failed(parser.parseOptionalGreater())) {
    SMLoc at = parser.getCurrentLocation();
    StringRef field;
    if (failed(parser.parseOptionalKeyword(&field, fields)))
      return parser.emitError(at,
                              "expected one of " + llvm::join(fields, ", "));
    if (llvm::is_contained(seen, field))
      return parser.emitError(at, "'" + field + "' is given twice");
    seen.push_back(field);
    Integers &value = values[llvm::find(fields, field) - fields.begin()];
    if (parser.parseEqual() ||
        (isOneNumber(field) ? parser.parseInteger(value[0])
                            : parseIntegers(parser, value)))
      return failure();
    if (failed(parser.parseOptionalComma()))
      return parser.parseGreater();
  }
  return success();
}

/// Up to the `>`.
static void printFields(AsmPrinter &printer, ArrayRef<StringRef> fields,
                        ArrayRef<ArrayRef<int64_t>> values) {
  llvm::ListSeparator comma;
  for (auto [field, value] : llvm::zip_equal(fields, values)) {
    if (isOneNumber(field) ? value[0] == 0 : value.empty())
      continue;
    printer << StringRef(comma) << field << " = ";
    if (isOneNumber(field))
      printer << value[0];
    else
      printIntegers(printer, value);
  }
  printer << '>';
}

template <typename Attr>
static Attribute parseIndexing(AsmParser &parser, ArrayRef<StringRef> fields) {
  std::vector<Integers> lists;
  if (parser.parseLess() || parseFields(parser, fields, lists))
    return {};
  return Attr::get(parser.getContext(), lists[0], lists[1], lists[2], lists[3],
                   lists[4], lists[5][0]);
}

Attribute GatherDimsAttr::parse(AsmParser &parser, Type) {
  return parseIndexing<GatherDimsAttr>(parser, gatherFields);
}

void GatherDimsAttr::print(AsmPrinter &printer) const {
  printFields(printer << '<', gatherFields,
              {getOffsetDims(), getCollapsedSliceDims(),
               getOperandBatchingDims(), getStartIndicesBatchingDims(),
               getStartIndexMap(), getIndexVectorDim()});
}

Attribute ScatterDimsAttr::parse(AsmParser &parser, Type) {
  return parseIndexing<ScatterDimsAttr>(parser, scatterFields);
}

void ScatterDimsAttr::print(AsmPrinter &printer) const {
  printFields(printer << '<', scatterFields,
              {getUpdateWindowDims(), getInsertedWindowDims(),
               getInputBatchingDims(), getScatterIndicesBatchingDims(),
               getScatterDimsToOperandDims(), getIndexVectorDim()});
}

Attribute DotDimsAttr::parse(AsmParser &parser, Type) {
  std::vector<Integers> lists;
  if (parser.parseLess() || parseFields(parser, dotFields, lists))
    return {};
  return get(parser.getContext(), lists[0], lists[1], lists[2], lists[3]);
}

void DotDimsAttr::print(AsmPrinter &printer) const {
  printFields(printer << '<', dotFields,
              {getLhsBatchingDimensions(), getRhsBatchingDimensions(),
               getLhsContractingDimensions(), getRhsContractingDimensions()});
}

/// `[b, 0, f]` gives the places of its two `letters`, and then of 0, 1, ...
static ParseResult parseLayout(AsmParser &parser, StringRef letters,
                               Integers &places) {
  SMLoc start = parser.getCurrentLocation();
  Integers parts;
  auto parsePart = [&]() -> ParseResult {
    SMLoc at = parser.getCurrentLocation();
    StringRef letter;
    int64_t number = -1;
    if (succeeded(parser.parseOptionalKeyword(
            &letter, {letters.take_front(), letters.take_back()}))) {
      parts.push_back(letters.find(letter));
      return success();
    }
    OptionalParseResult parsed = parser.parseOptionalInteger(number);
    if (!parsed.has_value() || failed(*parsed) || !llvm::isUInt<32>(number))
      return parser.emitError(at, "expected '")
             << letters.take_front() << "', '" << letters.take_back()
             << "' or the number of a spatial dimension";
    parts.push_back(number + 2);
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parsePart))
    return failure();
  for (int64_t part : llvm::seq(std::max<int64_t>(parts.size(), 2))) {
    places.push_back(llvm::find(parts, part) - parts.begin());
    if (places.back() == std::ssize(parts))
      return parser.emitError(start, "this layout lacks '")
             << (part < 2 ? letters.substr(part, 1).str()
                          : std::to_string(part - 2))
             << "'";
  }
  return success();
}

static void printLayout(AsmPrinter &printer, StringRef letters,
                        ArrayRef<int64_t> places) {
  printer << '[';
  llvm::interleaveComma(
      llvm::seq<int64_t>(places.size()), printer, [&](int64_t place) {
        int64_t part = llvm::find(places, place) - places.begin();
        part < 2 ? printer << letters[part] : printer << part - 2;
      });
  printer << ']';
}

ParseResult tlsp::hlo::parseConvDims(AsmParser &parser, ConvDimsAttr &dims) {
  Integers input, kernel, output;
  if (parseLayout(parser, "bf", input) || parser.parseKeyword("x") ||
      parseLayout(parser, "io", kernel) || parser.parseArrow() ||
      parseLayout(parser, "bf", output))
    return failure();
  dims = ConvDimsAttr::get(parser.getContext(), input, kernel, output);
  return success();
}

void tlsp::hlo::printConvDims(AsmPrinter &printer, Operation *,
                              ConvDimsAttr dims) {
  printLayout(printer, "bf", dims.getInput());
  printLayout(printer << 'x', "io", dims.getKernel());
  printLayout(printer << "->", "bf", dims.getOutput());
}

Attribute ConvDimsAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  if (failed(parser.parseOptionalKeyword("raw"))) {
    ConvDimsAttr dims;
    return parseConvDims(parser, dims) || parser.parseGreater() ? nullptr
                                                                : dims;
  }
  std::vector<Integers> lists;
  if (parseFields(parser, convFields, lists))
    return {};
  auto join = [&](size_t first) {
    return llvm::to_vector(llvm::concat<int64_t>(lists[first], lists[first + 1],
                                                 lists[first + 2]));
  };
  return get(parser.getContext(), join(0), join(3), join(6));
}

void ConvDimsAttr::print(AsmPrinter &printer) const {
  SmallVector<ArrayRef<int64_t>> lists;
  bool hasLayouts = true;
  for (ArrayRef<int64_t> places : {getInput(), getKernel(), getOutput()}) {
    lists.append(
        {places.slice(0, 1), places.slice(1, 1), places.drop_front(2)});
    for (int64_t place : llvm::seq<int64_t>(places.size()))
      hasLayouts &= llvm::is_contained(places, place);
  }
  if (!hasLayouts)
    return printFields(printer << "<raw ", convFields, lists);
  printConvDims(printer << '<', nullptr, *this);
  printer << '>';
}
