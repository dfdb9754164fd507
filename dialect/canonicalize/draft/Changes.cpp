#include "dialect/canonicalize/draft/Changes.h"

using namespace mlir;

bool tlsp::isShapeCast(OperationName name) {
  StringRef spelling = name.getStringRef();
  return spelling == "tensor.cast" || spelling == "memref.cast";
}

SmallVector<NamedAttribute, 0> tlsp::getUserAttributes(Operation *op) {
  SmallVector<NamedAttribute, 0> attributes;
  if (op->getRawDictionaryAttrs().empty())
    return attributes;
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (!isCache(attribute))
      attributes.push_back(attribute);
  return attributes;
}

SmallVector<NamedAttribute, 0> tlsp::getInherentAttributes(Operation *op) {
  SmallVector<NamedAttribute, 0> attributes;
  for (StringAttr name : op->getName().getAttributeNames())
    if (Attribute value = op->getAttr(name))
      attributes.emplace_back(name, value);
  return attributes;
}
