#include "server/edit/IrPreview.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/StandIn.h"
#include "server/edit/Aliases.h"
#include "server/edit/OpPrinter.h"
#include "server/edit/Originals.h"
#include "server/model/Document.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace tlsp;

/// Constants with more elements than this are elided.
constexpr int64_t elementLimit = 32;

struct Preview::State : Naming {
  State(const Document &document, const Draft *draft)
      : document(document), draft(draft) {}

  bool isInDraft(Operation *op) const {
    return draft && op && draft->getRoot()->isAncestor(op);
  }

  Statement *findPlace(Operation *op) const {
    if (getOriginal)
      return Document::getStatement(op->getLoc());
    if (!isInDraft(op))
      return getNearestStatement(op);
    Operation *origin = draft->getOrigin(op);
    return getNearestStatement(origin ? origin : draft->getOriginalRoot());
  }

  Spelling getSpelling(Value value) override {
    if (Spelling known = spellings.lookup(value))
      return known;
    Operation *op = value.getDefiningOp();
    Operation *owner = op ? op : value.getParentBlock()->getParentOp();
    Spelling spelling;
    if (getOriginal)
      spelling = getWrittenSpelling(document, getOriginal(value));
    else if (!isInDraft(owner))
      spelling = getWrittenSpelling(document, value);
    else if (!op || draft->isScaffolding(op))
      spelling = getWrittenSpelling(document, draft->getPredecessor(value));
    else
      spelling = inheritSpellings(document, *draft,
                                  op)[cast<OpResult>(value).getResultNumber()];
    if (!spelling)
      spelling = {invent(suggestName(value), findPlace(owner))};
    return spellings[value] = spelling;
  }

  StringRef invent(const std::string &base, Statement *place) {
    unsigned &suffix = suffixes[base];
    for (std::string name = base;; name = base + "_" + std::to_string(suffix++))
      if (!place || !document.lookup(*place, name))
        if (auto [entry, isNew] = invented.insert(name); isNew)
          return entry->getKey();
  }

  /// A stand-in goes by the name that its statement has.
  std::string getOpName(Operation *op) const {
    Statement *statement = isStandIn(op) ? findPlace(op) : nullptr;
    if (!statement)
      return "";
    StringRef name = statement->getOpNameRange().in(document.getText());
    return ("\"" + name.trim('"') + "\"").str();
  }

  const Document &document;
  const Draft *draft;
  std::function<Value(Value)> getOriginal;
  DenseMap<Value, Spelling> spellings;
  llvm::StringSet<> invented;
  llvm::StringMap<unsigned> suffixes;
};

Preview::Preview(const Document &document)
    : state(std::make_unique<State>(document, nullptr)) {}
Preview::Preview(const Document &document, const Draft &draft)
    : state(std::make_unique<State>(document, &draft)) {}
Preview::Preview(const Document &document,
                 std::function<Value(Value)> getOriginal)
    : Preview(document) {
  state->getOriginal = std::move(getOriginal);
}
Preview::~Preview() = default;

std::string Preview::getName(Value value) {
  return state->getSpelling(value).getUse();
}

std::string Preview::show(Operation *op, Form form) {
  auto getOpName = [&](Operation *inner) { return state->getOpName(inner); };
  auto isHidden = [&](Operation *inner) {
    return state->draft && state->draft->isScaffolding(inner);
  };
  // What MLIR caches in an op is no part of it, and comes back when needed.
  auto dropCaches = [](Operation *inner) {
    for (NamedAttribute attribute : inner->getDiscardableAttrDictionary())
      if (isCache(attribute))
        inner->removeDiscardableAttr(attribute.getName());
  };
  form == Form::Whole ? op->walk(dropCaches) : dropCaches(op);
  PrintOptions options{.getOpName = getOpName, .isHidden = isHidden};
  options.flags.elideLargeElementsAttrs(elementLimit)
      .skipRegions(form != Form::Whole)
      .printGenericOpForm(form == Form::GenericOpText);
  std::string text = printOp(op, *state, options);
  Statement *place = state->findPlace(op);
  if (!place)
    return text;
  bool isUnit =
      form == Form::Whole && op->hasTrait<OpTrait::IsIsolatedFromAbove>();
  return Aliases(state->document,
                 isUnit ? Aliases::Reach::Section : Aliases::Reach::Statement)
      .shorten(text, op, form == Form::Whole, *place);
}
