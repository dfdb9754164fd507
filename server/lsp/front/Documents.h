#ifndef TENSOR_LSP_SERVER_LSP_FRONT_DOCUMENTS_H
#define TENSOR_LSP_SERVER_LSP_FRONT_DOCUMENTS_H

#include "server/lsp/front/OpenDocument.h"

namespace tlsp {

/// The open documents: routes messages to them, and shares out the workers.
class Documents {
public:
  explicit Documents(Front &front) : front(front) {}

  void open(const Message &didOpen);
  void change(const Message &didChange);
  /// A document that is opened again without being closed is not cleared.
  void close(const Message &didClose, bool clears = true);
  /// False if the method has no handler.
  bool route(Message &request);
  void cancel(Ticket ticket);
  /// Picks up changes of settings files and plugins.
  void reconfigure();
  void clear();

  /// Does all that can be done without waiting.
  void advance();
  bool isBusy() const;
  llvm::SmallVector<Supervisor *> getSupervisors() const;

private:
  OpenDocument *find(std::optional<llvm::StringRef> uri) const;
  OpenDocument &getScratch(llvm::StringRef uri);
  void reconfigure(OpenDocument &document);
  const Handler *findHandler(Message &request) const;
  bool makeRoom();
  auto getAll() const {
    using Pointer = const std::unique_ptr<OpenDocument>;
    return llvm::concat<Pointer>(opened, scratch);
  }

  Front &front;
  /// A scratch document serves requests about a URI that is not open.
  std::vector<std::unique_ptr<OpenDocument>> opened, scratch;
};

} // namespace tlsp

#endif
