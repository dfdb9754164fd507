// The words for what the stock canonicalizer does wrong.

#ifndef TENSOR_LSP_SERVER_ANALYSIS_FAULTWORDING_H
#define TENSOR_LSP_SERVER_ANALYSIS_FAULTWORDING_H

#include "dialect/canonicalize/Canonicalizer.h"

namespace tlsp {

class Document;

/// Whether the fault is the loss of an attribute or an encoding.
bool isLoss(const Fault &fault);
/// "attribute 'alignment'" or "the encoding #sparse".
std::string describeLoss(const Fault &fault);
/// Follows the name of the rewrite: "would give invalid IR: ...".
std::string describeHarm(const Fault &fault, const Document &document);
/// A file with a @main that shows the fault; empty if there is none.
std::string getReproducer(const Fault &fault);

/// The rewrite changes a shape under an unknown encoding. It is left out, but
/// only the encoding's owner could call it wrong.
bool isDoubt(const Fault &fault);

} // namespace tlsp

#endif
