#include "server/analysis/FaultWording.h"
#include "dialect/evaluate/Counterexample.h"
#include "dialect/ir/Foreign.h"
#include "server/model/Document.h"

namespace tlsp {

bool isDoubt(const Fault &fault) {
  return fault.kind == Fault::Kind::Unproven ||
         (fault.kind == Fault::Kind::DropsEncoding && fault.detail.empty());
}

bool isLoss(const Fault &fault) {
  return fault.kind == Fault::Kind::DropsAttribute ||
         (fault.kind == Fault::Kind::DropsEncoding && !isDoubt(fault));
}

std::string describeLoss(const Fault &fault) {
  std::string detail = respellForeign(fault.detail);
  return fault.kind == Fault::Kind::DropsAttribute
             ? "attribute '" + detail + "'"
             : "the encoding " + detail;
}

std::string getReproducer(const Fault &fault) {
  return fault.counterexample
             ? printReproducer(*fault.counterexample, fault.rewrite.name)
             : "";
}

std::string describeHarm(const Fault &fault, const Document &document) {
  if (isDoubt(fault) && fault.kind != Fault::Kind::Unproven)
    return "would change a shape under an unknown encoding";
  std::string detail = fault.detail;
  if (fault.counterexample)
    detail =
        describeCounterexample(*fault.counterexample, [&](mlir::Value value) {
          return document.getSpelling(value);
        });
  detail = detail.empty() ? "" : ": " + respellForeign(detail);
  switch (fault.kind) {
  case Fault::Kind::DropsAttribute:
  case Fault::Kind::DropsEncoding:
    return "would drop " + describeLoss(fault);
  case Fault::Kind::InvalidResult:
    return "would give invalid IR" + detail;
  case Fault::Kind::WrongValue:
    return "would change the program's values" + detail;
  case Fault::Kind::Unproven:
    return "could not be shown to be safe" + detail;
  case Fault::Kind::Runaway:
    return "would swell the IR" + detail;
  case Fault::Kind::Endless:
    return "would hang or run out of memory" + detail;
  case Fault::Kind::Crash:
    return "would crash" + detail;
  case Fault::Kind::NotConverged:
    return "would stop before it is done" + detail;
  }
  llvm_unreachable("every kind has its words");
}

} // namespace tlsp
