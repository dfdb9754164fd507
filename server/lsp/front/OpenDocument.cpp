#include "server/lsp/front/OpenDocument.h"
#include "server/lsp/worker/Diagnostics.h"
#include "server/settings/Allowance.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LSP/Logging.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tlsp {

/// Every task searches them, so those of earlier versions give way.
constexpr size_t maxCrashes = 2 * Supervisor::maxDeaths;

OpenDocument::OpenDocument(Front &front, StringRef uri, EditedText text,
                           std::optional<int64_t> version)
    : uri(uri), path(toPath(uri)), lastUsed(std::chrono::steady_clock::now()),
      front(front), text(std::move(text)), version(version),
      configuration(front.configurations.get(path)) {}

void OpenDocument::addChange(ContentChange change) {
  lastUsed = std::chrono::steady_clock::now();
  if (queue.empty() || std::holds_alternative<Job>(queue.back()))
    queue.emplace_back();
  // Edits may wait long, and the whole text makes those before it needless.
  if (!change.range)
    std::get<0>(queue.back()).clear();
  std::get<0>(queue.back()).push_back(std::move(change));
}

void OpenDocument::addRequest(Ticket ticket, size_t handler,
                              std::string params) {
  if (symbols && queue.empty() &&
      front.environment.features.handlers[handler].method ==
          workspaceSymbolMethod)
    return front.replies.finish(
        ticket,
        searchSymbols(*symbols, *cantFail(json::parse(params)).getAsObject())
            .json);
  lastUsed = std::chrono::steady_clock::now();
  queue.emplace_back(Job{ticket, handler, std::move(params)});
}

void OpenDocument::cancel(Ticket ticket) {
  if (std::erase_if(jobs, [&](Job &job) { return job.ticket == ticket; }))
    supervisor.post(Envelope{Envelope::Kind::Cancel, ticket}.pack());
}

void OpenDocument::reconfigure() {
  stopWorker();
  configuration = front.configurations.get(path);
  // With other limits or plugins, what failed may work.
  watch.crashes.clear();
  symbols.reset();
  refusal.clear();
  supervisor.beginJob();
  isStale = loadsPlugins = true;
  hasPublished = false;
}

void OpenDocument::close(bool clears) {
  stopWorker();
  for (auto &item : std::exchange(queue, {}))
    if (Job *job = std::get_if<Job>(&item))
      front.replies.fail(job->ticket, ErrorCode::ContentModified,
                         "the document was closed");
    else
      version = std::get<0>(item).back().version;
  if (clears)
    publishOnly({});
}

bool OpenDocument::isBusy() const {
  return needsWorker() || !queue.empty() ||
         (getWorker() && (stage != Stage::Ready || percentage < 100));
}

void OpenDocument::startWorker() {
  uint64_t limit = configuration->settings.limits.fileMegabytes;
  if (text.getText().size() > limit << 20)
    return refuse(formatv("this file is over the size limit of {0} MB "
                          "(limits.fileMegabytes), and is not analysed",
                          limit));
  text.buffer->setInherited(true);
  Error error = supervisor.start(
      [&](Channel &channel) {
        text.buffer->makeReadOnly();
        runWorker({front.environment, *configuration, uri, path, text.lines,
                   version.value_or(0), focus, loadsPlugins,
                   version.has_value(), hasPublished},
                  channel, watch);
      },
      getAllowedBytes(configuration->settings.limits, text.getText().size()));
  text.buffer->setInherited(false);
  if (error)
    return refuse(toString(std::move(error)));
  stage = Stage::Opening;
  percentage = 100;
}

void OpenDocument::stopWorker() {
  supervisor.stop();
  for (Job &job : reverse(jobs))
    if (job.version == version)
      queue.emplace_front(std::move(job));
    else
      front.replies.fail(job.ticket, ErrorCode::ContentModified,
                         "the text that this was asked about is gone");
  jobs.clear();
}

bool OpenDocument::retireWorker() {
  if (symbols) {
    stopWorker();
  } else {
    stage = Stage::Working;
    supervisor.post(Envelope{Envelope::Kind::ListSymbols}.pack());
  }
  return !getWorker();
}

/// While the editor does not read, edits and requests wait here, where they
/// take less room than their answers would.
bool OpenDocument::isHeldBack() const {
  return stage == Stage::Ready && front.transport.isBackedUp();
}

void OpenDocument::advance() {
  while (auto message = supervisor.receive())
    handle(*message);
  if (std::optional<Death> death = supervisor.findDeath())
    recover(*death);
  dispatch();
  if (Child *worker = getWorker()) {
    worker->isResting = !isBusy() || (isHeldBack() && percentage == 100);
    isStale &= isBusy();
  }
  reportProgress();
}

void OpenDocument::handle(const std::string &message) {
  Envelope envelope = Envelope::unpack(message);
  std::erase_if(jobs, [&](Job &job) { return job.ticket == envelope.ticket; });
  switch (envelope.kind) {
  case Envelope::Kind::Ready:
    stage = Stage::Ready;
    hasPublished = true;
    return;
  case Envelope::Kind::Paused:
    stage = Stage::Paused;
    return;
  case Envelope::Kind::Status:
    percentage = envelope.number;
    return;
  case Envelope::Kind::Result:
    return front.replies.finish(envelope.ticket, envelope.text);
  case Envelope::Kind::Failure:
    return front.replies.fail(envelope.ticket, ErrorCode(envelope.number),
                              envelope.text);
  case Envelope::Kind::Call: {
    auto [method, json] = envelope.text.split(' ');
    Reply params = nullptr;
    params.json = json;
    return front.transport.call(method, params);
  }
  case Envelope::Kind::CrashRecord:
    return watch.add(*deserialize<CrashRecord>(envelope.text));
  case Envelope::Kind::Symbols:
    symbols = deserialize<std::vector<ListedSymbol>>(envelope.text);
    return;
  case Envelope::Kind::PluginError:
    return front.configurations.showError(envelope.text.str());
  default:
    return front.transport.send(envelope.text);
  }
}

void OpenDocument::dispatch() {
  while (!queue.empty()) {
    Job *job = std::get_if<Job>(&queue.front());
    if (job && !front.replies.isOpen(job->ticket)) {
      queue.pop_front();
    } else if (job && !refusal.empty()) {
      answerWithoutWorker(*job);
      queue.pop_front();
    } else if (!job && (!getWorker() || stage == Stage::Paused)) {
      applyChanges();
    } else if (!getWorker() || stage != Stage::Ready || isHeldBack()) {
      return;
    } else if (!job) {
      stage = Stage::Working;
      supervisor.post(Envelope{Envelope::Kind::Pause}.pack());
    } else {
      stage = Stage::Working;
      supervisor.post(Envelope{Envelope::Kind::Request, job->ticket,
                               int64_t(job->handler), job->params}
                          .pack());
      job->version = version;
      jobs.push_back(std::move(*job));
      queue.pop_front();
    }
  }
}

void OpenDocument::applyChanges() {
  std::vector<ContentChange> &changes = std::get<0>(queue.front());
  EditedText::Applied applied = text.apply(changes);
  version = changes[applied.count - 1].version;
  focus = applied.change.begin;
  changes.erase(changes.begin(), changes.begin() + applied.count);
  bool continues = !changes.empty();
  if (!continues)
    queue.pop_front();

  isStale = true;
  hasPublished = false;
  symbols.reset();
  refusal.clear();
  supervisor.beginJob();
  if (auto &known = watch.crashes; known.size() > maxCrashes)
    known.erase(known.begin(), known.end() - maxCrashes);

  uint64_t limit = configuration->settings.limits.fileMegabytes << 20;
  if (applied.moved || text.getText().size() > limit)
    stopWorker();
  if (!getWorker())
    return;
  stage = Stage::Working;
  getWorker()->setMemoryLimit(
      getAllowedBytes(configuration->settings.limits, text.getText().size()));
  Update update{reinterpret_cast<uintptr_t>(text.getText().data()),
                text.getText().size(), applied.change, *version, continues};
  supervisor.post(
      Envelope{.kind = Envelope::Kind::Update, .text = serialize(update)}
          .pack());
}

void OpenDocument::recover(const Death &death) {
  const CrashRecord &crash = death.crash;
  lsp::Logger::info("the worker for {0} {1}{2}", uri, crash.cause,
                    death.isBlind ? ", with no statement to blame" : "");
  bool blamesPlugin = death.isBlind && crash.key == loadingPluginsKey;
  bool blamesRequest =
      any_of(jobs, [&](Job &job) { return job.ticket == crash.key; });
  if (blamesPlugin) {
    loadsPlugins = false;
    front.configurations.showError(
        "a plugin " + crash.cause +
        " while it was loaded; going on without plugins");
  } else if (death.isBlind) {
    for (const Job &job : jobs)
      if (!blamesRequest || job.ticket == crash.key)
        front.replies.fail(job.ticket, ErrorCode::InternalError,
                           "the worker " + crash.cause);
  }
  stopWorker();
  if (blamesPlugin || blamesRequest)
    supervisor.beginJob();
  else if (death.isFinal)
    refuse("this text is not analysed: the worker " + crash.cause);
}

void OpenDocument::refuse(const std::string &reason) {
  refusal = reason;
  isStale = false;
  publishOnly(describeRefusal());
  dispatch();
}

json::Array OpenDocument::describeRefusal() const {
  json::Object start{{"line", 0}, {"character", 0}};
  json::Object range{{"start", json::Object(start)}, {"end", std::move(start)}};
  return json::Array{json::Object{{"range", std::move(range)},
                                  {"severity", 1},
                                  {"code", "syntax-error"},
                                  {"source", "tensor-lsp"},
                                  {"message", refusal}}};
}

void OpenDocument::publishOnly(json::Array diagnostics) {
  if (version && !front.environment.client.pullsDiagnostics())
    front.transport.send(formatNotification(
        "textDocument/publishDiagnostics",
        json::Object{{"uri", uri},
                     {"version", *version},
                     {"diagnostics", std::move(diagnostics)}}));
}

/// The diagnostic says why; an error for each hover would only be noise.
void OpenDocument::answerWithoutWorker(const Job &job) {
  const Handler &handler = front.environment.features.handlers[job.handler];
  if (handler.method == pullMethod)
    front.replies.finish(
        job.ticket,
        Reply(json::Object{{"kind", "full"}, {"items", describeRefusal()}})
            .json);
  else if (handler.forks)
    front.replies.fail(job.ticket, ErrorCode::RequestFailed, refusal);
  else
    front.replies.finish(job.ticket, "null");
}

void OpenDocument::reportProgress() {
  if (!isBusy())
    return progress.reset();
  if (!progress && !front.environment.options.litTest &&
      front.environment.client.supports("window.workDoneProgress"))
    progress.emplace(
        front.transport,
        ("Analysing " + sys::path::filename(path.empty() ? uri : path)).str());
  if (progress)
    progress->report(percentage % 100);
}

} // namespace tlsp
