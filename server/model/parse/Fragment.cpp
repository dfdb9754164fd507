#include "server/model/parse/Fragment.h"
#include "dialect/ir/PrintedSize.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "server/syntax/Lexer.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace tlsp;

namespace {
/// MLIR calls an op's parser without any state of ours.
struct Session {
  Fragment::Receiver receiver;
  StringRef defaultDialect;
  bool received = false;
};
thread_local Session *session;

/// Ends the parse with what it got, before undefined values become an error.
ParseResult finishEarly() {
  session->received = true;
  return failure();
}

struct RegionOp : Op<RegionOp, OpAsmOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RegionOp)
  using Op::Op;
  static StringRef getOperationName() { return "tlsp_text.region"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  static StringRef getDefaultDialect() { return session->defaultDialect; }
  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    Region &region = *state.addRegion();
    if (parser.parseRegion(region))
      return failure();
    session->receiver.region(region);
    return finishEarly();
  }
};

struct ValueOp : Op<ValueOp> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ValueOp)
  using Op::Op;
  static StringRef getOperationName() { return "tlsp_text.value"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  static ParseResult parse(OpAsmParser &parser, OperationState &) {
    Attribute value;
    if (parser.parseAttribute(value))
      return failure();
    session->receiver.value(value);
    return finishEarly();
  }
};

/// Its result shows whether the enclosing op's parser builds on its body. The
/// width of the result's type is the hole's number.
struct HoleOp : Op<HoleOp> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HoleOp)
  using Op::Op;
  static StringRef getOperationName() { return "tlsp_text.hole"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    return parser.parseType(state.types.emplace_back());
  }
};

struct FragmentDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FragmentDialect)
  explicit FragmentDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context,
                TypeID::get<FragmentDialect>()) {
    addOperations<RegionOp, ValueOp, HoleOp>();
  }
  static StringRef getDialectNamespace() { return "tlsp_text"; }
};
} // namespace

void Fragment::prepare(MLIRContext &context) {
  context.loadDialect<FragmentDialect>();
}

void Fragment::copy(Range range) {
  const TextEdit *edit =
      llvm::partition_point(respellings, [&](const TextEdit &candidate) {
        return candidate.range.begin < range.begin;
      });
  for (; edit != respellings.end() && edit->range.end <= range.end; ++edit) {
    copyAsIs({range.begin, edit->range.begin});
    pieces.push_back({Offset(text.size()), edit->range});
    text += edit->text;
    range.begin = edit->range.end;
  }
  copyAsIs(range);
}

void Fragment::copyAsIs(Range range) {
  if (range.empty())
    return;
  Offset at = text.size();
  pieces.push_back({at, range});
  StringRef piece = range.in(source);
  text += piece;
  if (!piece.contains('\n') && !piece.contains('\r'))
    return;
  Lexer lexer(source, range);
  Offset blankFrom = 0;
  for (Token token = lexer.nextCode();; token = lexer.nextCode()) {
    std::fill_n(text.begin() + at + blankFrom,
                token.begin - range.begin - blankFrom, ' ');
    if (token.kind == TokenKind::End)
      break;
    blankFrom = token.end() - range.begin;
    // Its line break is what ends a string that is not closed.
    if (isUnclosedString(token) && blankFrom < piece.size())
      return;
  }
}

void Fragment::add(const Twine &piece) { text += piece.str(); }

void Fragment::addHole(unsigned index) {
  add("tlsp_text.hole i" + Twine(index));
}

std::optional<unsigned> Fragment::getHoleIndex(Operation &op) {
  if (!isa<HoleOp>(op))
    return std::nullopt;
  return op.getResult(0).getType().getIntOrFloatBitWidth();
}

Offset Fragment::locate(Location location) const {
  auto position = dyn_cast<FileLineColLoc>(location);
  if (!position)
    position = location->findInstanceOf<FileLineColLoc>();
  if (!position || pieces.empty())
    return 0;
  Offset at = position.getColumn() - 1;
  const Piece *piece = llvm::partition_point(
      pieces, [&](const Piece &piece) { return piece.at <= at; });
  if (piece == pieces.begin())
    return piece->from.begin;
  --piece;
  return std::min(piece->from.begin + (at - piece->at), piece->from.end);
}

std::optional<Fragment::Error> Fragment::parse(MLIRContext &context,
                                               StringRef defaultDialect,
                                               Receiver receiver) {
  std::optional<Error> error;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (!error && diagnostic.getSeverity() == DiagnosticSeverity::Error)
      error = {locate(diagnostic.getLocation()), getMessage(diagnostic)};
    return success();
  });

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, "-"), {});
  Session current{receiver, defaultDialect};
  session = &current;
  Block block;
  bool parsed = succeeded(parseAsmSourceFile(
      sources, &block, ParserConfig(&context, /*verifyAfterParse=*/false)));
  session = nullptr;

  if (!error && !parsed && !current.received)
    return Error{0, "MLIR cannot parse this, and gives no reason"};
  return error;
}
