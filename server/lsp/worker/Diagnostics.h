#ifndef TENSOR_LSP_SERVER_LSP_WORKER_DIAGNOSTICS_H
#define TENSOR_LSP_SERVER_LSP_WORKER_DIAGNOSTICS_H

#include "server/ide/lit/LitTest.h"
#include "server/lsp/protocol/Request.h"

namespace tlsp {

/// The findings that the editor is shown.
class Diagnostics {
public:
  /// Moves the second wave's along with the text, until `choose` renews them.
  void follow(Change change);
  /// Renews the first wave.
  void check(const Linter &linter);
  /// Renews the second wave for the units whose reports are in. Of very many
  /// findings it takes those nearest `focus`, and all errors.
  void choose(const Linter &linter, const ReportCache &reports, Offset focus);
  /// Whether some near `focus` were left out.
  bool missesSomeNear(Offset focus) const;
  /// Whether a later `choose` for the same text could give others.
  bool mayChange() const { return leftOut || unitsMissing || isLitDue; }

  llvm::ArrayRef<Finding> getFirstWave() const { return firstWave; }
  /// Writes the elements of an array of `Diagnostic`.
  void write(llvm::json::OStream &out, const Request &request) const;

  /// While a run is due, it is that of an earlier text, without its fix.
  LitReport lit;
  bool isLitDue = false;

private:
  std::vector<Finding> firstWave, secondWave;
  size_t leftOut = 0, unitsMissing = 0;
  /// No finding within `reach` of `center` was left out.
  Offset center = 0, reach = 0;
};

void writeDiagnostic(llvm::json::OStream &out, const Request &request,
                     const Finding &finding);

inline constexpr llvm::StringLiteral pullMethod = "textDocument/diagnostic";
void addPullDiagnostics(Features &features, const Client &client);

} // namespace tlsp

#endif
