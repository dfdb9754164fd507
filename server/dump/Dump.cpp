#include "server/dump/Dump.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;
using llvm::StringRef;
using Kind = OpStep::Kind;
using Op = SectionIr::Op;

std::string SectionChange::describe() const {
  if (changed != true)
    return changed ? "no change" : "nothing earlier to compare with";
  std::vector<std::string> parts;
  for (auto [number, verb] :
       {std::pair(added, "added"), {removed, "removed"}, {altered, "changed"}})
    if (number)
      parts.push_back(llvm::formatv("{0} {1}{2}", number,
                                    !parts.empty() ? ""
                                    : number == 1  ? "op "
                                                   : "ops ",
                                    verb));
  if (casts)
    parts.push_back(llvm::formatv("{0} cast{1} {2}", std::abs(casts),
                                  std::abs(casts) == 1 ? "" : "s",
                                  casts > 0 ? "more" : "fewer"));
  return parts.empty() ? "the same ops, in another order or with other "
                         "locations or data"
                       : llvm::join(parts, ", ");
}

Dump::Dump(StringRef alone, DumpTree files)
    : tree(std::move(files)), text(tree.files.empty() ? alone : tree.text),
      sections(indexDump(text)) {}

Dump::Place Dump::locate(Offset offset) {
  if (!lines)
    lines.emplace(text);
  // Only white space comes before an op or a header.
  Place place{"",
              {lines->getLine(offset), offset - findLineStart(text, offset)}};
  if (!tree.files.empty()) {
    const DumpTree::File &file = tree.getFileAt(offset);
    place.path = file.path;
    place.position.line -= lines->getLine(file.range.begin);
  }
  return place;
}

unsigned Dump::findSection(Offset offset) const {
  auto found = llvm::partition_point(sections, [&](const DumpSection &section) {
    return section.range.end <= offset;
  });
  return found != sections.end() && found->range.contains(offset)
             ? found - sections.begin()
             : noOp;
}

unsigned Dump::findCause(unsigned index) const {
  const DumpSection &section = sections[index];
  if (!section.header.isBefore)
    return index;
  return !section.before.empty() && sections[section.previous].header.isBefore
             ? section.previous
             : section.inliner;
}

bool Dump::mayHoldInlining(unsigned index) const {
  const DumpSection &section = sections[index];
  unsigned cause = findCause(index);
  return cause != noOp && sections[cause].inliner != noOp &&
         sections[section.previous].header.isBefore == section.header.isBefore;
}

/// Whether it has the bytes of the whole section that it is compared with.
bool Dump::isReprint(const DumpSection &section) const {
  auto getBody = [&](const DumpSection &of) {
    return text.slice(of.headerLine.end, of.range.end).rtrim();
  };
  const DumpSection &previous = sections[section.previous];
  return !section.isPartial && section.before.size() == 1 &&
         section.before[0].range == previous.op &&
         getBody(section) == getBody(previous);
}

const SectionAliases &Dump::getAliases(unsigned section) {
  return aliases.try_emplace(section, text, sections[section]).first->second;
}

Dump::Sides Dump::read(unsigned index) {
  // Only a section whose functions are printed later is needed for long.
  std::erase_if(aliases, [&](const auto &entry) {
    return entry.first + 1 != index &&
           sections[entry.first].successors.size() < 2;
  });
  auto readSide = [&](const std::vector<Piece> &pieces) {
    if (!latest || latest->pieces != pieces)
      latest = std::make_shared<SectionIr>(
          text, pieces, std::bind_front(&Dump::getAliases, this));
    return latest;
  };
  auto before = readSide(sections[index].before);
  return {before, readSide(sections[index].after)};
}

std::optional<bool> Dump::differs(unsigned index, const Sides &sides) {
  const auto &[before, after] = sides;
  uint64_t oldData = getAliases(before->pieces[0].section).resources,
           newData = getAliases(index).resources;
  if (before->hash != after->hash ||
      before->locationHash != after->locationHash ||
      (oldData && newData && oldData != newData))
    return true;
  return sections[index].isPartial ? std::nullopt : std::optional(false);
}

std::optional<bool> Dump::hasChanged(unsigned index) {
  const DumpSection &section = sections[index];
  if (section.before.empty())
    return std::nullopt;
  if (isReprint(section))
    return false;
  auto countLines = [&](const std::vector<Piece> &pieces) {
    size_t count = 0;
    for (const Piece &piece : pieces)
      for (Offset at = piece.range.begin; at < piece.range.end;) {
        StringRef code = takeLine(text, at).in(text).ltrim();
        count += !code.empty() && !code.starts_with("//");
      }
    return count;
  };
  if (countLines(section.before) != countLines(section.after))
    return true;
  return differs(index, read(index));
}

static bool isCast(const Op &op) {
  return op.head.name.ends_with(".cast") ||
         op.head.name == "unrealized_conversion_cast";
}

namespace {
/// The ops of one side that have no partner.
struct Unmatched {
  Unmatched(const SectionIr &ir, llvm::ArrayRef<unsigned> partners) {
    for (auto [op, partner] : llvm::zip(ir.ops, partners))
      if (partner == noOp && !op.isLabel()) {
        ops.push_back(&op);
        names.insert(op.head.name);
        // Of the ops that are made for one, the last gives its results.
        if (op.location && (op.parent == noOp || partners[op.parent] != noOp ||
                            ir.ops[op.parent].location != op.location))
          byLocation[op.location >> 1] = op.begin;
      }
  }

  Offset findRelative(const Op &other) const {
    return byLocation.lookup_or(other.location >> 1, OpStep::nowhere);
  }
  /// Whether an op of the other side could be one of these after all.
  bool mayHold(const Op &other) const {
    return !other.location && names.contains(other.head.name);
  }

  std::vector<const Op *> ops;
  llvm::DenseSet<StringRef> names;
  llvm::DenseMap<uint64_t, Offset> byLocation;
};
} // namespace

std::vector<OpStep> Dump::findSteps(unsigned section, const Sides &sides,
                                    SectionChange &change) {
  const SectionIr &before = *sides.first, &after = *sides.second;
  OpMatching matching(before, after);
  std::vector<OpStep> found;
  std::vector<bool> hasNewBody(after.ops.size());
  Unmatched gone(before, matching.forward), come(after, matching.backward);
  for (const Op *op : gone.ops) {
    found.push_back({op->begin, come.findRelative(*op), section, Kind::Removed,
                     !come.mayHold(*op)});
    change.casts -= isCast(*op);
    if (op->parent != noOp && matching.forward[op->parent] != noOp)
      hasNewBody[matching.forward[op->parent]] = true;
  }
  change.removed = gone.ops.size();
  change.added = come.ops.size();

  auto hashType = [&](const Op &op) {
    return getAliases(op.section).hash(op.type).value;
  };
  for (unsigned index = after.ops.size(); index--;) {
    const Op &op = after.ops[index];
    unsigned partner = matching.backward[index];
    OpStep step{gone.findRelative(op), op.begin, section, Kind::Added,
                !gone.mayHold(op)};
    if (partner != noOp) {
      const Op &old = before.ops[partner];
      step = {old.begin,
              op.begin,
              section,
              hasNewBody[index] ? Kind::Body : Kind::Same,
              matching.isCertain[index],
              old.type,
              op.type};
      bool hasType = op.head.nameOffset || !op.head.symbol.empty();
      if (old.text != op.text)
        step.kind =
            hasType && hashType(old) != hashType(op) ? Kind::Type : Kind::Text;
      else if (!std::ranges::equal(
                   before.getOperands(partner), after.getOperands(index),
                   std::bind_front(&OpMatching::corresponds, &matching)))
        step.kind = Kind::Operands;
    }
    if (step.kind != Kind::Same && op.parent != noOp)
      hasNewBody[op.parent] = true;
    if (op.isLabel())
      continue;
    change.casts += partner == noOp && isCast(op);
    change.altered += partner != noOp && step.kind > Kind::Body;
    found.push_back(step);
  }
  return found;
}

SectionChange Dump::compare(unsigned index) {
  auto [entry, isNew] = changes.try_emplace(index);
  SectionChange &change = entry->second;
  if (!isNew || sections[index].before.empty())
    return change;
  change.changed = false;
  if (isReprint(sections[index]))
    return change;
  Sides sides = read(index);
  change.changed = differs(index, sides);
  if (change.changed == true)
    findSteps(index, sides, change);
  return change;
}

std::string Dump::summarize(unsigned index) {
  if (sections[index].isCutOff)
    return "cut off, so not compared";
  SectionChange change = compare(index);
  unsigned cause = findCause(index);
  if (!change.changed && sections[index].isPartial)
    return "no change in the functions that were printed before";
  if (change.changed == true && mayHoldInlining(index))
    return change.describe() + " by canonicalize or by inline, which runs it";
  if (!change.changed || cause == index)
    return change.describe();
  if (cause != noOp)
    return change.describe() + " by " + sections[cause].header.pass.str();
  return change.describe() +
         (*change.changed ? " by passes that the dump leaves out" : "");
}

DiffSides Dump::getSides(unsigned index) {
  auto [before, after] = read(index);
  return writeSides(text, *before, *after,
                    std::bind_front(&Dump::getAliases, this));
}

std::optional<OpStep> Dump::findStep(unsigned index, Offset op, bool isBefore) {
  const DumpSection &section = sections[index];
  if (section.before.empty())
    return std::nullopt;
  if (isReprint(section)) {
    Offset distance = section.op.begin - section.before[0].range.begin;
    return isBefore ? OpStep{op, op + distance, index}
                    : OpStep{op - distance, op, index};
  }
  auto [entry, isNew] = steps.try_emplace(index);
  if (SectionChange counts; isNew)
    entry->second = findSteps(index, read(index), counts);
  for (const OpStep &step : entry->second)
    if (isBefore ? step.before == op && step.kind != Kind::Added
                 : step.after == op && step.kind != Kind::Removed)
      return step;
  return std::nullopt;
}

std::optional<OpStep> Dump::stepBack(Offset op) {
  unsigned section = findSection(op);
  return section == noOp ? std::nullopt
                         : findStep(section, op, /*isBefore=*/false);
}

std::optional<OpStep> Dump::stepForward(Offset op) {
  if (unsigned section = findSection(op); section != noOp)
    for (const Piece &piece : sections[section].successors)
      if (piece.range.contains(op))
        return findStep(piece.section, op, /*isBefore=*/true);
  return std::nullopt;
}
