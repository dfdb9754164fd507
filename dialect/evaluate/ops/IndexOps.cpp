#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "dialect/evaluate/ops/OpTable.h"

using namespace mlir;

namespace tlsp::eval {

void addIndexOps(OpTable &table) {
  constexpr std::pair<const char *, const char *> sameAsArith[] = {
      {"add", "addi"},
      {"sub", "subi"},
      {"mul", "muli"},
      {"divs", "divsi"},
      {"divu", "divui"},
      {"ceildivs", "ceildivsi"},
      {"ceildivu", "ceildivui"},
      {"floordivs", "floordivsi"},
      {"rems", "remsi"},
      {"remu", "remui"},
      {"maxs", "maxsi"},
      {"maxu", "maxui"},
      {"mins", "minsi"},
      {"minu", "minui"},
      {"shl", "shli"},
      {"shrs", "shrsi"},
      {"shru", "shrui"},
      {"and", "andi"},
      {"or", "ori"},
      {"xor", "xori"},
      {"casts", "index_cast"},
      {"castu", "index_castui"}};
  for (auto [own, arith] : sameAsArith)
    table.map(std::string("index.") + own,
              table.getLaneFn(std::string("arith.") + arith));
  table.map("index.cmp", [](const Lane &x) {
    return compareIntegers(x, unsigned(cast<index::CmpOp>(x.op).getPred()));
  });
  table.add([](index::SizeOfOp, Frame &frame) {
    return frame.machine.makeIndex(frame.machine.indexWidth);
  });
}

} // namespace tlsp::eval
