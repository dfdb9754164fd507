#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_READPROTOTYPE_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_READPROTOTYPE_H

#include "server/model/parse/Fragment.h"
#include "server/model/parse/Prototype.h"

namespace tlsp {

/// Takes the op out of the region that MLIR parsed from `fragment`. Returns
/// false if the op's parser did more with a body than put it in a region.
bool readOp(mlir::Region &parsed, const Fragment &fragment,
            const Statement &statement, Prototype &prototype);

/// Notes the arguments of the label that `parsed` starts with.
void readLabel(mlir::Region &parsed, const Fragment &fragment,
               const Statement &statement, Prototype &prototype);

/// The first use of each block that the statement's own text does not define.
llvm::SmallVector<unsigned, 2> findTargets(const Statement &statement);

} // namespace tlsp

#endif
