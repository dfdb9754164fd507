#include "server/lsp/worker/RequestRunner.h"
#include "server/lsp/handlers/CodeActionHandlers.h"
#include "server/model/AliasUsers.h"
#include "server/settings/Allowance.h"
#include "server/syntax/TextBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace tlsp {
namespace {

constexpr Range everywhere{0, UINT32_MAX};
constexpr size_t maxForks = 4;
/// In a small document fold results are worth this wait, even for an edit or
/// for errors. In a large one they would not come in time.
constexpr auto shortWait = 150ms;
constexpr size_t smallDocumentBytes = 100 << 10;
/// A request about more text than this would hold up the next keystroke.
constexpr size_t longRequestBytes = 512 << 10;

Clock::duration getShortWait(const WorkerState &state) {
  return state.document.getText().size() < smallDocumentBytes ? shortWait : 0ms;
}

std::optional<Range> findPlace(const Request &request) {
  if (auto offset = expectedToOptional(request.getOffset()))
    return Range{*offset, *offset};
  return expectedToOptional(request.getRange());
}

/// What is known of a value is kept at its definition.
Offset findSubject(const Document &document, Offset offset) {
  NameRef name = document.getNameAt(offset);
  NameRef definition = name && name.name->kind == Name::Kind::Value
                           ? document.findDefinition(name)
                           : NameRef();
  return definition ? definition.getRange().begin : offset;
}

/// How many bytes a request is about.
size_t measureSubject(const json::Object &params, std::optional<Range> place,
                      const WorkerState &state) {
  bool isAboutAll =
      !place && params.get("textDocument") && !params.get("positions");
  return isAboutAll ? state.document.getText().size()
                    : place.value_or(Range()).size();
}

/// Editors apply such an answer to the text that they have when it comes.
bool givesEdit(const Handler &handler) {
  return handler.method == "codeAction/resolve" ||
         handler.method == applyActionCommand ||
         handler.method.ends_with_insensitive("formatting");
}

} // namespace

RequestRunner::RequestRunner(WorkerState &state) : state(state) {
  while (supervisors.size() < maxForks)
    supervisors.emplace_back(state.watch);
}

void RequestRunner::add(const Envelope &envelope) {
  const Handler &handler =
      state.setup.environment.features.handlers[envelope.number];
  json::Value params = cantFail(json::parse(envelope.text));
  Pending request{envelope.ticket, handler, std::move(*params.getAsObject())};

  std::optional<Range> place = findPlace(state.makeRequest(request.params));
  if (place && (place->empty() || request.params.get("context")))
    state.setup.focus = place->begin;
  if (handler.waitsFor == Handler::Folds::Nearby && place)
    request.spot = findSubject(state.document, place->begin);
  if (request.spot || (handler.waitsFor == Handler::Folds::InRange && place))
    request.awaited = state.setup.lines.widenToLines(*place);
  else if (handler.waitsFor != Handler::Folds::None)
    request.awaited = everywhere;
  request.forks = handler.forks || (handler.method != pullMethod &&
                                    measureSubject(request.params, place,
                                                   state) > longRequestBytes);
  if (handler.method == pullMethod && state.client.takesDiagnosticRefresh() &&
      !state.awaitsCompiler)
    request.deadline = request.arrival + getShortWait(state);
  adjustWait(request);

  if (!advance(request))
    pending.push_back(std::move(request));
}

/// An editor that can be told to ask again does not wait for a test to run.
void RequestRunner::adjustWait(Pending &request) {
  StringRef method = request.handler.method;
  if (method == pullMethod) {
    request.awaitsLit = !state.client.takesDiagnosticRefresh();
  } else if (method == "textDocument/codeAction") {
    request.awaitsLit = !isAutomatic(request.params);
    request.forks |= request.awaitsLit && state.linter.isLitTest();
  } else if (method == "textDocument/codeLens") {
    // Once a buffer has been edited, Neovim 0.12 ignores a refresh of these.
    request.awaitsLit = true;
    // Those of a large dump's headers need none of its many folds.
    if (request.forks && lacksFolds(request) && isDump(state.document)) {
      request.awaited.reset();
      owesLenses = state.client.supports("workspace.codeLens.refreshSupport");
    }
  }
}

void RequestRunner::cancel(Ticket ticket) {
  pending.remove_if([&](Pending &request) {
    if (request.ticket == ticket && request.fork)
      request.fork->stop();
    return request.ticket == ticket;
  });
}

void RequestRunner::advance() {
  pending.remove_if([&](Pending &request) { return advance(request); });
  // A fork that ended may have made room for one earlier in the list.
  pending.remove_if(
      [&](Pending &request) { return !request.fork && advance(request); });
}

bool RequestRunner::releaseText() {
  pending.remove_if([&](Pending &request) {
    request.awaited.reset();
    request.awaitsLit = false;
    if (!givesEdit(request.handler))
      return advance(request);
    if (request.fork)
      request.fork->stop();
    fail(request, ErrorCode::RequestFailed,
         "the text changed while this edit was being worked out");
    return true;
  });
  if (!all_of(pending, [](Pending &request) { return request.hasOwnText; }))
    return false;
  for (Pending &request : pending)
    request.isOutdated = true;
  return true;
}

bool RequestRunner::lacksFolds(const Pending &request) const {
  return request.awaited && !state.reports.hasAllTouching(*request.awaited) &&
         !(request.spot && state.reports.hasNearby(*request.spot));
}

bool RequestRunner::awaitsNearby(const Pending &request) const {
  return lacksFolds(request) && request.spot &&
         state.reports.wantsNearby(*request.spot);
}

bool RequestRunner::advance(Pending &request) {
  if ((lacksFolds(request) && Clock::now() < request.deadline) ||
      (request.awaitsLit && state.diagnostics.isLitDue) ||
      (request.awaited && state.awaitsCompiler))
    return false;
  request.awaited.reset();
  if (request.forks)
    return request.fork ? collect(request) : startFork(request);
  run(request);
  return true;
}

bool RequestRunner::startFork(Pending &request) {
  if (!request.fork) {
    auto idle =
        find_if(supervisors, [](auto &each) { return !each.getChild(); });
    if (idle == supervisors.end())
      return false;
    request.fork = &*idle;
    request.fork->beginJob();
  }
  auto serve = [&](Channel &worker) {
    state.front = &worker;
    if (!givesEdit(request.handler)) {
      unshareText(state.document.getText());
      state.send({Envelope::Kind::Ready});
    }
    run(request);
  };
  request.hasOwnText = false;
  if (Error error = request.fork->start(
          serve, getAllowedBytes(state.linter.settings.limits,
                                 state.document.getText().size())))
    fail(request, ErrorCode::InternalError, toString(std::move(error)));
  return !request.fork->getChild();
}

bool RequestRunner::collect(Pending &request) {
  while (auto message = request.fork->receive()) {
    Envelope envelope = Envelope::unpack(*message);
    if (envelope.kind == Envelope::Kind::Ready)
      request.hasOwnText = true;
    else
      state.front->send(*message);
    if (envelope.ticket == request.ticket) {
      request.fork->stop();
      return true;
    }
  }
  std::optional<Death> death = request.fork->findDeath();
  if (!death)
    return false;
  if (!death->isFinal && !request.isOutdated)
    return startFork(request);
  fail(request, ErrorCode::RequestFailed,
       request.handler.method + " " + death->crash.cause);
  return true;
}

void RequestRunner::run(const Pending &request) {
  Watch::Task task(state.watch, Phase::Idle, request.ticket,
                   getJobMs(state.setup));
  if (request.handler.method == pullMethod) {
    state.diagnostics.choose(state.linter, state.reports, state.setup.focus);
    owesRefresh = state.client.takesDiagnosticRefresh() &&
                  (state.diagnostics.mayChange() || isBehind(state.document));
  }
  Expected<Reply> reply =
      request.handler.run(state.makeRequest(request.params));
  if (reply)
    return state.send({Envelope::Kind::Result, request.ticket, 0, reply->json});
  auto [code, message] = describeError(reply.takeError());
  // The user knows which file they asked about; the cause should show.
  if (StringRef path = state.setup.path; !path.empty())
    if (size_t at = message.find(path); at != std::string::npos)
      message.replace(at, path.size(), sys::path::filename(path));
  fail(request, code, message);
}

void RequestRunner::fail(const Pending &request, ErrorCode code,
                         const Twine &message) {
  state.send(
      {Envelope::Kind::Failure, request.ticket, int(code), message.str()});
}

std::optional<Range> RequestRunner::findMostUrgent() const {
  auto getUnits = [&](Range range) {
    return state.reports.getTouching(range).size();
  };
  std::optional<Range> urgent;
  for (const Pending &request : pending)
    if (lacksFolds(request) && !awaitsNearby(request) &&
        (!urgent || getUnits(*request.awaited) <= getUnits(*urgent)))
      urgent = request.awaited;
  return urgent;
}

std::optional<Offset> RequestRunner::findAwaitedSpot() const {
  for (const Pending &request : reverse(pending))
    if (awaitsNearby(request))
      return request.spot;
  return std::nullopt;
}

Clock::time_point RequestRunner::getDeadline() const {
  Clock::time_point deadline = Clock::time_point::max();
  for (const Pending &request : pending)
    deadline = std::min(deadline, request.deadline);
  return deadline;
}

Clock::time_point RequestRunner::getEndOfGrace() const {
  for (const Pending &request : reverse(pending))
    if (!request.awaitsLit || !state.diagnostics.isLitDue)
      return request.arrival + getShortWait(state);
  return Clock::now();
}

} // namespace tlsp
