#include "server/ide/lit/CheckRepair.h"
#include "server/ide/lit/PatternFit.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::StringRef;
using Failure = CheckMatch::Failure;
namespace Check = llvm::Check;

CheckFile::CheckFile(StringRef text) {
  for (StringRef line : llvm::split(text, '\n'))
    lines.push_back(line.str());
}

std::string CheckFile::join() const { return llvm::join(lines, "\n"); }

namespace {
/// A failing line, cut into `// `, `CHECK-NEXT`, `: `, the pattern and the
/// rest.
struct Directive {
  Directive(const CheckFile &file, const Failure &failure) {
    StringRef line = file.lines[*failure.line];
    size_t colon = StringRef::npos;
    for (unsigned count = 0; count < failure.colons; ++count)
      colon = line.find(':', colon + 1);
    lead = line.take_front(colon);
    lead = lead.take_front(lead.find_last_of(" \t/") + 1);
    name = line.slice(lead.size(), colon);
    pattern = line.substr(colon + 1).trim();
    gap = line.slice(colon, pattern.data() - line.data());
    rest = line.substr(pattern.end() - line.data());
  }

  std::string withPattern(StringRef other) const {
    return (lead + name + gap + other + rest).str();
  }
  /// The pattern stays in its column.
  std::string withSuffix(StringRef old, const llvm::Twine &suffix) const {
    auto [prefix, modifiers] = name.rsplit(old);
    std::string other = (prefix + suffix + modifiers).str();
    size_t padding = gap.size() > 2 ? name.size() - other.size() : 0;
    return (lead + other + gap + std::string(padding, ' ') + pattern + rest)
        .str();
  }
  /// What is left of the line without its comment. One with the author's own
  /// words in front of the directive stays, and so goes on failing.
  std::string remove() const {
    if (llvm::any_of(lead.split("//").second, llvm::isAlnum))
      return withPattern(pattern);
    return (lead.take_front(lead.find("//")).rtrim() +
            (rest.ends_with("\r") ? "\r" : ""))
        .str();
  }

  StringRef lead, name, gap, pattern, rest;
};

/// A failure, with the lines that could take its place.
struct Choice {
  unsigned line;
  /// The lines whose matches it has a say in.
  unsigned begin = 0, end = UINT32_MAX;
  std::vector<std::string> candidates;
  std::string best;
  int mostHits = -1;
  bool isSettled = false;
};
} // namespace

/// The lines of the labels around a line.
static std::pair<unsigned, unsigned> findBlock(const CheckMatch &match,
                                               unsigned line) {
  auto before = llvm::lower_bound(match.labelLines, line),
       after = llvm::upper_bound(match.labelLines, line);
  return {before == match.labelLines.begin() ? 0 : before[-1],
          after == match.labelLines.end() ? UINT32_MAX : *after};
}

static PatternFit makeFit(const Directive &directive, const CheckMatch &match,
                          const Failure &failure) {
  // Many projects have FileCheck forget a variable without `$` at each label.
  unsigned blockBegin = findBlock(match, *failure.line).first;
  PatternFit::Variables variables;
  for (const CheckMatch::Hit &hit : match.hits)
    if (!hit.variable.empty() && hit.line < *failure.line &&
        failure.type != Check::CheckLabel &&
        (hit.line >= blockBegin || hit.variable.starts_with('$') ||
         directive.pattern.contains("[[" + hit.variable + "]]")))
      variables[hit.variable] = hit.part;
  return {directive.pattern, failure.type.isLiteralMatch(),
          std::move(variables)};
}

/// The lines of output on which the directive could match.
static std::vector<StringRef> findOpenLines(const CheckMatch &match,
                                            const Failure &failure) {
  StringRef searched = failure.part;
  if (failure.wasFound) {
    const char *begin = match.output.begin();
    for (const CheckMatch::Hit &hit : match.hits)
      if (hit.line < *failure.line && hit.part.end() <= searched.begin())
        begin = std::max(begin, hit.part.end());
    searched = match.output.substr(begin - match.output.begin());
  }
  if (failure.type == Check::CheckNext)
    searched = searched.split('\n').second;
  if (failure.type == Check::CheckNext || failure.type == Check::CheckSame)
    return {searched.split('\n').first};
  std::vector<StringRef> lines;
  for (StringRef line : llvm::split(searched, '\n'))
    lines.push_back(line);
  if (failure.type == Check::CheckDAG)
    llvm::erase_if(lines, [&](StringRef line) {
      return llvm::any_of(match.hits, [&](const CheckMatch::Hit &hit) {
        return hit.part.begin() <= line.begin() + 1 &&
               line.end() <= hit.part.end();
      });
    });
  return lines;
}

StringRef tlsp::findNearestOutput(const CheckFile &file,
                                  const CheckMatch &match,
                                  const Failure &failure) {
  if (failure.type == Check::CheckNone)
    return "";
  StringRef part = failure.part;
  if (!failure.wasFound || failure.type != Check::CheckNot) {
    auto nearest = makeFit(Directive(file, failure), match, failure)
                       .findNearest(findOpenLines(match, failure));
    if (nearest.empty() || !nearest.front().line.data())
      return "";
    part = nearest.front().line;
  }
  size_t offset = part.begin() - match.output.begin();
  return match.output
      .slice(match.output.rfind('\n', offset) + 1,
             match.output.find('\n', offset))
      .trim();
}

/// Those that keep more of what the line tested come first.
static std::vector<std::string> listCandidates(const CheckFile &file,
                                               const CheckMatch &match,
                                               const Failure &failure,
                                               bool wantsFullLines) {
  using Style = PatternFit::Style;
  constexpr size_t maxLines = 4;
  Directive directive(file, failure);
  std::vector<std::string> candidates;
  if (failure.type == Check::CheckNot || failure.type == Check::CheckEmpty)
    return {directive.remove()};
  auto addLoosened = [&] {
    for (StringRef suffix : {"-NEXT", "-SAME"})
      if (directive.name.contains(suffix))
        candidates.push_back(directive.withSuffix(suffix, ""));
  };
  if (size_t count = llvm::count_if(match.hits,
                                    [&](auto &hit) {
                                      return hit.line == failure.line &&
                                             hit.variable.empty();
                                    });
      count && failure.type.getCount() > 1)
    candidates.push_back(directive.withSuffix(
        "-COUNT-" + std::to_string(failure.type.getCount()),
        "-COUNT-" + llvm::Twine(count)));

  PatternFit fit = makeFit(directive, match, failure);
  auto nearest = fit.findNearest(findOpenLines(match, failure));
  nearest.resize(std::min(nearest.size(), maxLines));
  auto addFitted = [&](bool close, Style style) {
    for (PatternFit::Alignment alignment : nearest) {
      if (fit.isClose(alignment) != close)
        continue;
      if (!close || wantsFullLines)
        alignment.span = alignment.line;
      std::string pattern = fit.write(alignment, style);
      if (!pattern.empty() && pattern != directive.pattern &&
          !llvm::is_contained(candidates, directive.withPattern(pattern)))
        candidates.push_back(directive.withPattern(pattern));
    }
  };
  if (failure.wasFound)
    addLoosened();
  for (Style style : {Style::Faithful, Style::LooseRegexes, Style::Spelt})
    addFitted(/*close=*/true, style);
  candidates.push_back(directive.remove());
  // The lines below may need one here, or the variables that it defines.
  for (Style style : {Style::Faithful, Style::Spelt})
    addFitted(/*close=*/false, style);
  return candidates;
}

static void score(Choice &choice, const CheckMatch &match,
                  StringRef candidate) {
  auto isInside = [&](unsigned line) {
    return choice.begin <= line && line <= choice.end;
  };
  bool passes = true;
  for (const Failure &failure : match.failures) {
    if (failure.line == choice.line || failure.type == Check::CheckNone)
      return;
    passes &= !isInside(*failure.line);
  }
  int hits = llvm::count_if(match.hits, [&](const CheckMatch::Hit &hit) {
    return isInside(hit.line) && hit.line != choice.line &&
           hit.variable.empty();
  });
  if (hits > choice.mostHits) {
    choice.mostHits = hits;
    choice.best = candidate;
    choice.isSettled = passes;
  }
}

bool tlsp::repairChecks(const llvm::FileCheckRequest &request, CheckFile &file,
                        StringRef output, const std::set<unsigned> &passed) {
  // Each run tries one candidate for the failure of each block.
  int64_t runsLeft = std::clamp<int64_t>(
      (40 << 20) / (file.join().size() + output.size()), 20, 2000);
  while (runsLeft-- > 0) {
    CheckMatch match(request, file.join(), output);
    if (match.failures.empty())
      return true;
    std::vector<Choice> choices;
    for (const Failure &failure : match.failures) {
      if (failure.type == Check::CheckNone || passed.contains(*failure.line))
        return false;
      auto [begin, end] = findBlock(match, *failure.line);
      if (choices.empty() || choices.back().end <= begin)
        choices.push_back(
            {*failure.line, begin, end,
             listCandidates(file, match, failure, request.MatchFullLines)});
    }
    for (size_t index = 0; runsLeft > 0; ++index, --runsLeft) {
      std::vector<Choice *> tried;
      for (Choice &choice : choices) {
        if (!choice.isSettled && index < choice.candidates.size())
          tried.push_back(&choice);
        if (choice.mostHits >= 0)
          file.lines[choice.line] = choice.best;
      }
      if (tried.empty())
        break;
      for (Choice *choice : tried)
        file.lines[choice->line] = choice->candidates[index];
      CheckMatch trial(request, file.join(), output);
      for (Choice *choice : tried)
        score(*choice, trial, choice->candidates[index]);
    }
    if (llvm::any_of(choices, [](auto &choice) { return choice.mostHits < 0; }))
      return false;
  }
  return false;
}
