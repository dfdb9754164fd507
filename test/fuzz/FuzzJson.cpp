// With its cuts put back, an outline is what LLVM's parser reads.

#include "server/lsp/protocol/JsonOutline.h"
#include "test/fuzz/Require.h"

using namespace llvm;
using namespace tlsp;

static void compare(const JsonOutline &outline, const json::Value &ours,
                    const json::Value &whole) {
  if (ours == whole)
    return;
  const json::Object *object = ours.getAsObject();
  const json::Array *array = ours.getAsArray();
  if (object && whole.getAsObject() &&
      object->size() == whole.getAsObject()->size()) {
    for (const auto &[key, value] : *whole.getAsObject()) {
      require(object->get(key), "the same keys");
      compare(outline, *object->get(key), value);
    }
  } else if (array && whole.getAsArray() &&
             array->size() == whole.getAsArray()->size()) {
    for (auto [left, right] : zip(*array, *whole.getAsArray()))
      compare(outline, left, right);
  } else if (std::string cut = outline.findCut(&ours).str();
             cut.starts_with('"')) {
    require(expectedToOptional(unescapeInPlace(cut)) == whole.getAsString(),
            "the same text");
  } else {
    require(expectedToOptional(json::parse(cut)) == whole, "the same change");
  }
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  StringRef text(reinterpret_cast<const char *>(data), size);
  (void)findRequestId(text);
  auto outline = expectedToOptional(JsonOutline::parse(text, /*cuts=*/true));
  if (outline)
    for (StringRef piece : outline->pieces)
      if (std::string copy = piece.str(); copy.starts_with('"'))
        consumeError(unescapeInPlace(copy).takeError());

  // Within the limit on nesting, which keeps LLVM's parser safe too.
  if (text.count('[') + text.count('{') > 100)
    return 0;
  if (auto whole = expectedToOptional(json::parse(text))) {
    require(outline.has_value(), "valid JSON has an outline");
    compare(*outline, outline->value, *whole);
  }
  return 0;
}
