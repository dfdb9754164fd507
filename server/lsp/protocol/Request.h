// What the handler of a request sees. Handlers run in a document's worker.

#ifndef TENSOR_LSP_SERVER_LSP_PROTOCOL_REQUEST_H
#define TENSOR_LSP_SERVER_LSP_PROTOCOL_REQUEST_H

#include "server/syntax/LineIndex.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/LSP/Protocol.h"

namespace tlsp {

class Diagnostics;
class Document;
class Linter;
class OpenDump;
class ReportCache;
struct Reply;
struct Statement;
struct UnitReport;

using llvm::lsp::ErrorCode;

llvm::Error makeError(ErrorCode code, const llvm::Twine &message);
/// The code of an error that `makeError` did not make is `RequestFailed`.
std::pair<ErrorCode, std::string> describeError(llvm::Error error);

/// Follows a path such as `textDocument.hover.contentFormat`; null if it ends.
const llvm::json::Value *findPath(const llvm::json::Object &object,
                                  llvm::StringRef path);
std::optional<llvm::StringRef> findString(const llvm::json::Object &object,
                                          llvm::StringRef path);
std::optional<int64_t> findInteger(const llvm::json::Object &object,
                                   llvm::StringRef path);

struct PositionRange {
  Position start, end;
};
/// Nothing for null, or for a value of another form.
std::optional<Position> parsePosition(const llvm::json::Value *position);
std::optional<PositionRange> parseRange(const llvm::json::Value *range);

/// What the editor said at `initialize`.
struct Client {
  llvm::json::Object capabilities, initializationOptions;
  Encoding encoding = Encoding::Utf16;
  /// Ends the name of each command, if ours must differ from another server's.
  std::string commandSuffix;

  /// Whether the capability at this path is `true`.
  bool supports(llvm::StringRef path) const;
  /// Whether the capability at this path is a list that holds `item`.
  bool lists(llvm::StringRef path, const llvm::json::Value &item) const;
  bool pullsDiagnostics() const;
  bool takesDiagnosticRefresh() const;
  bool takesActionLiterals() const;
};

struct Request {
  /// `params.position` and `params.range`.
  llvm::Expected<Offset> getOffset() const;
  llvm::Expected<Range> getRange() const;
  /// Any position or range. Null, or another value, is `InvalidParams`.
  llvm::Expected<Offset> toOffset(const llvm::json::Value *position) const;
  llvm::Expected<Range> toRange(const llvm::json::Value *range) const;

  Position toPosition(Offset offset) const {
    return lines.getPosition(offset, client.encoding);
  }
  llvm::json::Value toJson(Offset offset) const;
  llvm::json::Value toJson(Range range) const;
  llvm::json::Value toLocation(Range range) const;
  /// Writes an attribute for `Reply::stream`, much faster than `toJson`.
  void write(llvm::json::OStream &out, llvm::StringRef key, Range range) const;
  Reply toTextEdits(llvm::ArrayRef<TextEdit> edits) const;
  Reply toWorkspaceEdit(llvm::ArrayRef<TextEdit> edits) const;

  /// The fold results of a unit, with facts; null if they are not in. Those
  /// that `Handler::waitsFor` names are.
  const UnitReport *findReport(const Statement &unit) const;

  /// Messages to the editor, sent before the answer. Its reply is dropped.
  void notify(llvm::StringRef method, llvm::json::Value params) const;
  void call(llvm::StringRef method, llvm::json::Value params) const;

  const llvm::json::Object &params;
  const Client &client;
  llvm::StringRef uri;
  /// The file that the URI names; empty for another scheme.
  llvm::StringRef path;
  int64_t version;
  Document &document;
  const LineIndex &lines;
  Linter &linter;
  const ReportCache &reports;
  const Diagnostics &diagnostics;
  std::function<void(llvm::StringRef method, const Reply &params, bool isCall)>
      send;
  /// Null if the document is no pass dump.
  std::function<OpenDump *()> getDump;
};

/// The text of a result. Strings in it may hold any bytes; they are made valid
/// UTF-8 on the way out.
struct Reply {
  Reply(const llvm::json::Value &value);
  Reply(llvm::json::Object value)
      : Reply(llvm::json::Value(std::move(value))) {}
  Reply(llvm::json::Array value) : Reply(llvm::json::Value(std::move(value))) {}
  Reply(std::nullptr_t) : json("null") {}
  /// For a large result, where building a `json::Value` first would be slow.
  static Reply stream(llvm::function_ref<void(llvm::json::OStream &)> write);
  /// As an attribute of a larger one.
  void writeAs(llvm::json::OStream &out, llvm::StringRef key) const;

  std::string json;
};

struct Handler {
  /// The document is the one whose URI is at `textDocument.uri`, `item.uri`,
  /// `data.uri`, `uri`, or one of these in `arguments[0]`.
  enum class Scope : uint8_t {
    /// If it is not open, the result is null.
    Document,
    /// If it is not open, the handler sees an empty one under that URI.
    AnyDocument,
    /// Runs on each open document; the arrays that it gives are joined.
    AllDocuments,
  };
  /// The units whose fold results the request waits for.
  enum class Folds : uint8_t {
    None,
    /// Those at `params.position` or in `params.range`; all if it has neither.
    InRange,
    /// The same, but early results will do; see `ReportCache::Entry::nearby`.
    Nearby,
    All,
  };

  llvm::StringRef method;
  llvm::Expected<Reply> (*run)(const Request &request);
  Scope scope = Scope::Document;
  Folds waitsFor = Folds::None;
  /// Run it in a fork of the worker, beside other requests. For anything that
  /// rewrites IR, runs passes or takes long.
  bool forks = false;
};

struct Features {
  std::vector<Handler> handlers;
  /// The server's capabilities, such as `hoverProvider`.
  llvm::json::Object capabilities;
};

/// Adds what is under features/.
void addFeatures(Features &features, const Client &client);

} // namespace tlsp

#endif
