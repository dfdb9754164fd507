#include "server/lsp/OpenDocument.h"
#include "server/lsp/Diagnostics.h"
#include "server/worker/Allowance.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LSP/Logging.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tlsp {

/// For one version of the text.
constexpr unsigned maxDeaths = 300, maxBlindDeaths = 3;
/// Every task searches them, so those of earlier versions give way.
constexpr size_t maxCasualties = 2 * maxDeaths;

OpenDocument::OpenDocument(Front &front, StringRef uri, EditedText text,
                           std::optional<int64_t> version)
    : uri(uri), path(toPath(uri)), lastUsed(std::chrono::steady_clock::now()),
      front(front), text(std::move(text)), version(version),
      configuration(front.configurations.get(path)) {}

void OpenDocument::addChange(ContentChange change) {
  lastUsed = std::chrono::steady_clock::now();
  if (queue.empty() || std::holds_alternative<Job>(queue.back()))
    queue.emplace_back();
  std::get<0>(queue.back()).push_back(std::move(change));
}

void OpenDocument::addRequest(Ticket ticket, size_t handler,
                              std::string params) {
  lastUsed = std::chrono::steady_clock::now();
  queue.emplace_back(Job{ticket, handler, std::move(params)});
}

void OpenDocument::cancel(Ticket ticket) {
  if (std::erase_if(jobs, [&](Job &job) { return job.ticket == ticket; }))
    worker->getChannel().post(Envelope{Envelope::Kind::Cancel, ticket}.pack());
}

void OpenDocument::reconfigure() {
  stopWorker();
  configuration = front.configurations.get(path);
  // With other limits or plugins, what failed may work.
  casualties.clear();
  refusal.clear();
  deaths = blindDeaths = 0;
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
         (worker && (stage != Stage::Ready || percentage < 100));
}

void OpenDocument::startWorker() {
  uint64_t limit = configuration->settings.limits.fileMegabytes;
  if (text.getText().size() > limit << 20)
    return refuse(formatv("this file is over the size limit of {0} MB "
                          "(limits.fileMegabytes), and is not analysed",
                          limit));
  text.buffer->setInherited(true);
  auto child = Child::spawn([&](Channel &channel, Activity &activity) {
    text.buffer->makeReadOnly();
    runWorker({front.environment, *configuration, uri, path, text.lines,
               version.value_or(0), focus, casualties, loadsPlugins,
               version.has_value(), hasPublished},
              channel, activity);
  });
  text.buffer->setInherited(false);
  if (!child)
    return refuse(toString(child.takeError()));
  worker = std::move(*child);
  worker->setMemoryLimit(
      getAllowedBytes(configuration->settings.limits, text.getText().size()));
  stage = Stage::Opening;
  percentage = 100;
}

void OpenDocument::stopWorker() {
  worker.reset();
  for (Job &job : reverse(jobs))
    if (job.version == version)
      queue.emplace_front(std::move(job));
    else
      front.replies.fail(job.ticket, ErrorCode::ContentModified,
                         "the text that this was asked about is gone");
  jobs.clear();
}

void OpenDocument::advance() {
  if (worker) {
    while (auto message = worker->getChannel().tryReceive())
      handle(*message);
    if (worker->hasEnded())
      recover(worker->getCasualty().value_or(Casualty{.cause = "ended"}));
  }
  dispatch();
  if (worker) {
    worker->isResting = !isBusy();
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
  case Envelope::Kind::Casualty:
    return casualties.push_back(unpackCasualty(envelope));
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
    } else if (!job && (!worker || stage == Stage::Paused)) {
      applyChanges();
    } else if (!worker || stage != Stage::Ready) {
      return;
    } else if (!job) {
      stage = Stage::Working;
      worker->getChannel().post(Envelope{Envelope::Kind::Pause}.pack());
    } else {
      stage = Stage::Working;
      worker->getChannel().post(Envelope{Envelope::Kind::Request, job->ticket,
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
  refusal.clear();
  deaths = blindDeaths = 0;
  if (casualties.size() > maxCasualties)
    casualties.erase(casualties.begin(), casualties.end() - maxCasualties);

  uint64_t limit = configuration->settings.limits.fileMegabytes << 20;
  if (applied.moved || text.getText().size() > limit)
    stopWorker();
  if (!worker)
    return;
  stage = Stage::Working;
  worker->setMemoryLimit(
      getAllowedBytes(configuration->settings.limits, text.getText().size()));
  worker->getChannel().post(
      Update{text.getText(), applied.change, *version, continues}.pack());
}

void OpenDocument::recover(const Casualty &casualty) {
  bool isBlind =
      casualty.phase == Phase::Idle ||
      any_of(casualties, [&](auto &known) { return casualty.repeats(known); });
  lsp::Logger::info("the worker for {0} {1}{2}", uri, casualty.cause,
                    isBlind ? ", with no statement to blame" : "");
  if (!isBlind) {
    casualties.push_back(casualty);
  } else if (casualty.key == loadingPluginsKey) {
    loadsPlugins = false;
    front.configurations.showError(
        "a plugin " + casualty.cause +
        " while it was loaded; going on without plugins");
  } else {
    bool namesOne =
        any_of(jobs, [&](Job &job) { return job.ticket == casualty.key; });
    for (const Job &job : jobs)
      if (!namesOne || job.ticket == casualty.key)
        front.replies.fail(job.ticket, ErrorCode::InternalError,
                           "the worker " + casualty.cause);
    blindDeaths += !namesOne;
    deaths -= namesOne;
  }
  stopWorker();
  if (++deaths > maxDeaths || blindDeaths >= maxBlindDeaths)
    refuse("this text is not analysed: the worker " + casualty.cause);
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
