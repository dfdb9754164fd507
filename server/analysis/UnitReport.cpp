#include "server/analysis/UnitReport.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tlsp {

const ValueFact *UnitReport::findFact(Offset definition,
                                      uint32_t number) const {
  auto found = partition_point(facts, [&](const ValueFact &fact) {
    return std::tie(fact.definition, fact.number) <
           std::tie(definition, number);
  });
  bool exists = found != facts.end() && found->definition == definition &&
                found->number == number;
  return exists ? &*found : nullptr;
}

} // namespace tlsp
