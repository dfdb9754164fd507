// The numbers that a constant stands for, however it is written.

#ifndef TENSOR_LSP_SERVER_IDE_HOVER_DECODEDCONSTANT_H
#define TENSOR_LSP_SERVER_IDE_HOVER_DECODEDCONSTANT_H

#include "server/ide/hover/Markup.h"
#include "server/model/Document.h"

namespace tlsp {

/// The literal of the statement's own text that is at `offset`: a hex number,
/// or a `dense`, `dense_resource` or `sparse` with its brackets.
std::optional<Range> findLiteralAt(const Document &document,
                                   const Statement &statement, Offset offset);

/// What the statement's constant holds, or with a `literal` that one; empty if
/// there is nothing to tell beyond the text. The time follows the size of the
/// data, which is read only now.
std::string decodeConstant(const Document &document, Statement &statement,
                           Markup markup,
                           std::optional<Range> literal = std::nullopt);

} // namespace tlsp

#endif
