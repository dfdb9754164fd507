#include "server/ide/CallHierarchy.h"
#include "server/ide/Folding.h"
#include "server/ide/Selection.h"
#include "server/ide/SemanticTokens.h"
#include "server/lsp/handlers/Handlers.h"
#include "server/lsp/handlers/WorkspaceSymbols.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::Expected;
using llvm::StringRef;
namespace json = llvm::json;

static int toSymbolKind(Symbol::Kind kind) {
  using enum llvm::lsp::SymbolKind;
  constexpr std::array kinds{Namespace, Module, Function,
                             Variable,  Class,  Constant};
  return int(kinds[size_t(kind)]);
}

static void writeSymbol(json::OStream &out, const Request &request,
                        const Symbol &symbol) {
  out.attribute("name", toJsonString(symbol.name));
  out.attribute("detail", toJsonString(symbol.detail));
  out.attribute("kind", toSymbolKind(symbol.kind));
  request.write(out, "range", symbol.range);
  request.write(out, "selectionRange", symbol.nameRange);
  if (symbol.children.empty())
    return;
  out.attributeBegin("children");
  writeObjects(out, symbol.children, [&](json::OStream &, const Symbol &child) {
    writeSymbol(out, request, child);
  });
  out.attributeEnd();
}

static json::Object toInformation(const Request &request, const Symbol &symbol,
                                  StringRef container, Range range) {
  return json::Object{{"name", toJsonString(symbol.name)},
                      {"kind", toSymbolKind(symbol.kind)},
                      {"containerName", toJsonString(container)},
                      {"location", request.toLocation(range)}};
}

static Expected<Reply> documentSymbols(const Request &request) {
  std::vector<Symbol> outline = getOutline(request.document, request.getDump());
  if (request.client.supports(
          "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"))
    return streamObjects(outline,
                         [&](json::OStream &out, const Symbol &symbol) {
                           writeSymbol(out, request, symbol);
                         });
  json::Array items;
  walkOutline(outline, [&](const Symbol &symbol, StringRef container) {
    items.push_back(toInformation(request, symbol, container, symbol.range));
  });
  return Reply(std::move(items));
}

namespace {
/// Gathers the matches of a query in one document.
struct SymbolSearch {
  explicit SymbolSearch(const json::Object &params)
      : query(params.getString("query").value_or("").ltrim('@')) {}

  void offer(StringRef name, llvm::function_ref<std::string()> getJson) {
    constexpr size_t maxItems = 1000;
    if ((name == query || items.size() < maxItems) && matchesQuery(name, query))
      items.push_back(getJson());
  }
  Reply finish() const {
    return Reply::stream([&](json::OStream &out) {
      out.rawValue("[" + llvm::join(items, ",") + "]");
    });
  }

  StringRef query;
  std::vector<std::string> items;
};
} // namespace

static void forEachSymbol(const Request &request, auto visit) {
  walkOutline(getOutline(request.document),
              [&](const Symbol &symbol, StringRef container) {
                if (symbol.kind != Symbol::Kind::Section)
                  visit(symbol.name, [&] {
                    return Reply(toInformation(request, symbol, container,
                                               symbol.nameRange))
                        .json;
                  });
              });
}

static Expected<Reply> workspaceSymbols(const Request &request) {
  SymbolSearch search(request.params);
  forEachSymbol(request, std::bind_front(&SymbolSearch::offer, &search));
  return search.finish();
}

std::vector<ListedSymbol> tlsp::listSymbols(const Request &request) {
  std::vector<ListedSymbol> symbols;
  forEachSymbol(request, [&](StringRef name, auto getJson) {
    symbols.push_back({name.str(), getJson()});
  });
  return symbols;
}

Reply tlsp::searchSymbols(ArrayRef<ListedSymbol> symbols,
                          const json::Object &params) {
  SymbolSearch search(params);
  for (const ListedSymbol &symbol : symbols)
    search.offer(symbol.name, [&] { return symbol.json; });
  return search.finish();
}

static void writeCallItem(json::OStream &out, const Request &request,
                          const Symbol &symbol) {
  out.attribute("uri", request.uri);
  writeSymbol(out, request, symbol);
}

static Expected<Reply> prepareCalls(const Request &request, Offset offset) {
  std::optional<Symbol> function = findCallable(request.document, offset);
  if (!function)
    return Reply(nullptr);
  return streamObjects(ArrayRef(*function),
                       [&](json::OStream &out, const Symbol &symbol) {
                         writeCallItem(out, request, symbol);
                       });
}

template <bool incoming>
static Expected<Reply> calls(const Request &request) {
  auto offset =
      request.toOffset(findPath(request.params, "item.selectionRange.start"));
  if (!offset)
    return offset.takeError();
  auto *find = incoming ? findIncomingCalls : findOutgoingCalls;
  return streamObjects(find(request.document, *offset),
                       [&](json::OStream &out, const Calls &each) {
                         out.attributeObject(incoming ? "from" : "to", [&] {
                           writeCallItem(out, request, each.function);
                         });
                         out.attributeArray("fromRanges", [&] {
                           for (Range site : each.sites)
                             out.value(request.toJson(site));
                         });
                       });
}

static Expected<Reply> semanticTokens(const Request &request, Range range) {
  // Hundreds of thousands of numbers, written without a tree.
  Reply reply(nullptr);
  reply.json = "{\"data\":[";
  Position last;
  for (const SemanticToken &token :
       getSemanticTokens(request.document, range)) {
    Position start = request.toPosition(token.range.begin);
    for (uint32_t number :
         {start.line - last.line,
          start.column - (start.line == last.line ? last.column : 0),
          request.toPosition(token.range.end).column - start.column,
          uint32_t(token.kind),
          uint32_t(token.isDefinition | token.isConstant << 1)})
      reply.json.append(std::to_string(number)).push_back(',');
    last = start;
  }
  if (reply.json.back() == ',')
    reply.json.pop_back();
  reply.json += "]}";
  return reply;
}

static Expected<Reply> foldingRanges(const Request &request) {
  std::vector<FoldingRange> folds = getFoldingRanges(request.document);
  auto getLine = [&](const FoldingRange &fold) {
    return request.lines.getLine(fold.range.begin);
  };
  // A line has one handle, which folds the outermost.
  folds.erase(llvm::unique(folds,
                           [&](const auto &a, const auto &b) {
                             return getLine(a) == getLine(b);
                           }),
              folds.end());
  return streamObjects(
      folds, [&](json::OStream &out, const FoldingRange &fold) {
        out.attribute("startLine", getLine(fold));
        out.attribute("endLine", request.lines.getLine(fold.range.end));
        if (fold.kind != FoldingRange::Kind::Code)
          out.attribute("kind", fold.kind == FoldingRange::Kind::Comment
                                    ? "comment"
                                    : "region");
      });
}

static Expected<Reply> selectionRanges(const Request &request) {
  const json::Array *positions = request.params.getArray("positions");
  if (!positions)
    return makeError(ErrorCode::InvalidParams, "positions must be an array");
  json::Array items;
  for (const json::Value &position : *positions) {
    Expected<Offset> offset = request.toOffset(&position);
    if (!offset)
      return offset.takeError();
    // Each nests in the next, and clients limit how deep JSON may be.
    constexpr size_t maxRanges = 100;
    std::vector<Range> ranges = getSelectionRanges(request.document, *offset);
    json::Object item;
    for (Range range : llvm::reverse(ArrayRef(ranges).take_front(maxRanges))) {
      json::Object inner{{"range", request.toJson(range)}};
      if (!item.empty())
        inner["parent"] = std::move(item);
      item = std::move(inner);
    }
    items.push_back(std::move(item));
  }
  return Reply(std::move(items));
}

void tlsp::addStructure(Features &features) {
  llvm::append_values(
      features.handlers,
      Handler{"textDocument/documentSymbol", documentSymbols},
      Handler{workspaceSymbolMethod, workspaceSymbols,
              Handler::Scope::AllDocuments},
      Handler{"textDocument/prepareCallHierarchy", atPosition<prepareCalls>},
      Handler{"callHierarchy/incomingCalls", calls<true>},
      Handler{"callHierarchy/outgoingCalls", calls<false>},
      Handler{"textDocument/semanticTokens/full", inRange<semanticTokens>},
      Handler{"textDocument/semanticTokens/range", inRange<semanticTokens>},
      Handler{"textDocument/foldingRange", foldingRanges},
      Handler{"textDocument/selectionRange", selectionRanges});
  json::Object &capabilities = features.capabilities;
  capabilities["documentSymbolProvider"] = true;
  capabilities["workspaceSymbolProvider"] = true;
  capabilities["callHierarchyProvider"] = true;
  capabilities["foldingRangeProvider"] = true;
  capabilities["selectionRangeProvider"] = true;
  // In the order of `SemanticToken::Kind`.
  json::Array types{"method",   "variable", "parameter", "label",
                    "function", "type",     "macro"};
  capabilities["semanticTokensProvider"] = json::Object{
      {"full", true},
      {"range", true},
      {"legend", json::Object{{"tokenTypes", std::move(types)},
                              {"tokenModifiers",
                               json::Array{"declaration", "readonly"}}}}};
}
