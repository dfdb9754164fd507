#include "server/model/Update.h"
#include "server/model/AliasUsers.h"
#include "server/model/Assembler.h"
#include "server/model/link/Linker.h"
#include "server/model/scan/Rescan.h"
#include "server/model/verify/Verifier.h"

using namespace tlsp;
using Kind = Statement::Kind;

void tlsp::finishUpdate(Document::State &state, Pending &pending) {
  Linker(state, pending).run();
  Verifier(state).run(pending);
  state.needingStandIns.clear();
  state.units.clear();
  ++state.revision;
}

static void shiftFrom(Statements &statements, size_t first, int64_t growth) {
  for (auto &statement : llvm::drop_begin(statements, first))
    statement->range = statement->range.shifted(growth);
}

/// Moves all that follows the statements of `body` before `next`.
static void shiftRest(Document::State &state, Body &body, size_t next,
                      int64_t growth) {
  shiftFrom(body.statements, next, growth);
  Statement &owner = *body.owner;
  auto shiftIfBehind = [growth, end = body.range.end](Range &range) {
    if (range.begin >= end)
      range = range.shifted(growth);
  };
  for (Name &name : owner.names)
    shiftIfBehind(name.range);
  for (auto &other : owner.bodies)
    if (other.get() != &body)
      shiftIfBehind(other->range);
  if (auto problem = state.parseProblems.find(&owner);
      problem != state.parseProblems.end())
    shiftIfBehind(problem->second.range);
  body.range.end += growth;
  owner.range.end += growth;
  if (owner.parent)
    shiftRest(state, *owner.parent, owner.getIndex() + 1, growth);
}

void tlsp::rebuildSections(Document::State &state, Change change) {
  Pending pending;
  Assembler assembler(state, pending);
  llvm::DenseMap<Offset, std::unique_ptr<Statement> *> untouched;
  for (auto &section : state.sections) {
    if (section->range.begin > change.oldEnd)
      section->range = section->range.shifted(change.growth());
    else if (section->range.end >= change.begin)
      continue;
    untouched[section->range.begin] = &section;
  }

  std::vector<SectionExtent> extents =
      findSections(state.text, state.splitRule, &state.passesOverMarker);
  Statements sections(extents.size());
  for (auto [extent, section] : llvm::zip(extents, sections))
    if (auto *old = untouched.lookup(extent.marker.begin))
      if (*old && (*old)->range.end == extent.end &&
          (*old)->bodies[0]->range.begin == extent.marker.size() &&
          state.sectionStates[old->get()].isDump == extent.isDump)
        section = std::move(*old);
  for (auto &section : state.sections)
    if (section)
      assembler.destroySection(*section);
  for (auto [extent, section] : llvm::zip(extents, sections))
    if (!section)
      section = assembler.buildSection(extent);
  state.sections = std::move(sections);
  finishUpdate(state, pending);
}

void tlsp::open(Document::State &state) { rebuildSections(state, {}); }

/// What an alias statement is to its users.
static auto getMeaning(const Statement &alias) {
  const Prototype *parsed = alias.prototype.get();
  return std::tuple(alias.names[0].id, alias.doubt,
                    parsed ? parsed->value : mlir::Attribute(),
                    parsed && parsed->mentionsForeign);
}

static void updateInside(Document::State &state, size_t section,
                         Change change) {
  Splice splice = rescan(state, *state.sections[section], change);
  Statements &all = splice.body->statements;
  llvm::DenseSet<uint64_t> aliases;
  // Gives the meaning of an alias that stands alone.
  auto noteAliases = [&](auto statements) {
    for (auto &statement : statements)
      if (statement->kind == Kind::Alias)
        aliases.insert(statement->names[0].id);
    return statements.size() == 1 && statements[0]->kind == Kind::Alias
               ? std::optional(getMeaning(*statements[0]))
               : std::nullopt;
  };
  auto before = noteAliases(
      llvm::ArrayRef(all).slice(splice.first, splice.last - splice.first));
  if (change.growth()) {
    shiftRest(state, *splice.body, splice.last, change.growth());
    shiftFrom(state.sections, section + 1, change.growth());
  }
  size_t following = all.size() - splice.last;
  Pending pending;
  Assembler(state, pending)
      .replace(*splice.body, splice.first, splice.last,
               std::move(splice.fresh));
  auto after = noteAliases(
      llvm::ArrayRef(all).drop_front(splice.first).drop_back(following));
  if (!aliases.empty() && (!before || before != after))
    markAliasUsers(state, *state.sections[section], std::move(aliases));
  finishUpdate(state, pending);
  renewAliasUsers(state, state.renewalBytes);
}

static bool staysInSection(Document::State &state, size_t section,
                           Change change) {
  Range body = state.sections[section]->bodies[0]->getRange();
  bool isLast = section + 1 == state.sections.size();
  return change.begin >= body.begin && change.oldEnd + !isLast <= body.end &&
         (section == 0 ||
          findLineStart(state.text, change.begin) >= body.begin) &&
         !touchesSectionMarker(state.text, state.splitRule,
                               {change.begin, change.newEnd});
}

/// Whether an edit inside the section may have moved an edge that rests on more
/// than a marker: on braces, or on what follows a dump.
static bool mayHaveMovedEdge(Document::State &state, size_t index) {
  Statements &sections = state.sections;
  auto isOutput = [&](size_t at) {
    return at > 0 && at < sections.size() &&
           sections[at]->bodies[0]->range.begin == 0;
  };
  index -= isOutput(index);
  Statement &section = *sections[index];
  if (index > 0 && state.sectionStates[&section].isDump)
    return section.range.end !=
           findOutputBehindDump(
               state.text, {section.bodies[0]->getRange().begin,
                            sections[index + isOutput(index + 1)]->range.end});
  auto mayLeaveOpen = [&](const auto &each) {
    const Statements &all = each->bodies[0]->statements;
    return !state.sectionStates[each.get()].balanced ||
           (!all.empty() && all.back()->state == Statement::State::Broken);
  };
  return state.passesOverMarker ||
         (state.mayBeOneChunk() && llvm::any_of(sections, mayLeaveOpen));
}

void tlsp::update(Document::State &state, Change change) {
  state.directives.update(state.text, change);
  SplitRule rule(state.text, state.directives);
  bool keepsRule = std::exchange(state.splitRule, rule) == rule;
  size_t section = state.findSection(change.begin);
  if (!keepsRule || !staysInSection(state, section, change))
    return rebuildSections(state, change);

  // How a statement is cut depends on its indentation, so one that the change
  // indents counts as changed.
  Offset end = state.sections[section]->range.end + change.growth();
  llvm::StringRef rest = state.text.slice(change.newEnd, end);
  size_t blanks = rest.find_first_not_of(" \t");
  if (blanks != llvm::StringRef::npos && !isLineBreak(rest[blanks]) &&
      rest[blanks] != '}') {
    change.oldEnd += blanks + 1;
    change.newEnd += blanks + 1;
  }
  updateInside(state, section, change);
  constexpr Offset nowhere = UINT32_MAX;
  if (mayHaveMovedEdge(state, section))
    rebuildSections(state, {nowhere, nowhere, nowhere});
}
