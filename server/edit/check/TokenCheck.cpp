#include "server/edit/check/TokenCheck.h"
#include "server/edit/TextEdits.h"
#include "server/model/Document.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace tlsp {
namespace {

/// What may define a name, in the braces around a mention.
struct Definitions {
  /// Results, labels and aliases.
  unsigned sure = 0;
  /// What looks like an argument of a label, or of the region that follows.
  unsigned arguments = 0;

  bool any() const { return sure || arguments; }
};

/// The names of a text.
class Mentions {
public:
  struct Mention {
    Token token;
    uint64_t id;
    unsigned scope;
  };

  Mentions(StringRef text, Range range) {
    Lexer lexer(text, range);
    unsigned scope = 0;
    // A generic op's regions are in parentheses, and start a count of their
    // own.
    int parentheses = 0;
    std::vector<int> outerParentheses{0};
    for (Token token, previous;
         (token = lexer.nextCode()).kind != TokenKind::End; previous = token) {
      if ((token.startsLine || previous.is('{')) && parentheses == 0) {
        isInLabel = token.kind == TokenKind::Block;
        // The op before had no region.
        if (token.startsLine &&
            (token.kind == TokenKind::Value || token.text.contains('.')))
          awaitingRegion.clear();
      }
      parentheses = std::max(parentheses + token.is('(') - token.is(')'), 0);
      if (token.is('{')) {
        parents.push_back(std::exchange(scope, parents.size()));
        outerParentheses.push_back(parentheses);
        Lexer rest = lexer;
        if (rest.nextCode().kind == TokenKind::Word && rest.nextCode().is('='))
          continue;
        parentheses = 0;
        for (uint64_t id : std::exchange(awaitingRegion, {}))
          ++definitions[{id, scope}].arguments;
      } else if (token.is('}')) {
        parentheses = outerParentheses[scope];
        scope = parents[scope];
      } else if (token.kind >= TokenKind::Value &&
                 token.kind <= TokenKind::Type) {
        all.push_back({token, getNameId(token.text), scope});
        note(all.back(), previous, lexer);
      }
    }
  }

  const Mention *findAt(Offset offset) const {
    auto found = partition_point(
        all, [&](const Mention &each) { return each.token.begin < offset; });
    return found != all.end() && found->token.begin == offset ? &*found
                                                              : nullptr;
  }

  Definitions findDefinitions(const Mention &mention) const {
    Definitions found;
    for (unsigned scope = mention.scope;; scope = parents[scope]) {
      Definitions here = definitions.lookup({mention.id, scope});
      found.sure += here.sure;
      found.arguments += here.arguments;
      if (scope == 0)
        return found;
    }
  }

  std::vector<Mention> all;
  DenseMap<uint64_t, size_t> signatures;

private:
  void note(const Mention &mention, const Token &previous, Lexer rest) {
    const Token &token = mention.token;
    Token next = rest.nextCode();
    auto define = [&](unsigned Definitions::*kind) {
      if (kind == &Definitions::arguments && !isInLabel)
        awaitingRegion.push_back(mention.id);
      else
        ++(definitions[{mention.id, mention.scope}].*kind);
    };
    if (token.kind == TokenKind::Symbol) {
      if (next.is('(') &&
          (previous.text.ends_with(".func") || previous.text == "private" ||
           previous.text == "public" || previous.text == "nested"))
        noteSignature(mention.id, next, rest);
      return;
    }
    if (token.kind != TokenKind::Value) {
      if (token.kind == TokenKind::Block ? token.startsLine : next.is('='))
        define(&Definitions::sure);
      return;
    }
    if (next.is(':') && Lexer(rest).nextCode().kind != TokenKind::Number) {
      if (previous.is('(') || previous.is(','))
        define(&Definitions::arguments);
      return;
    }
    // All names of a list end alike, and there may be thousands.
    if (token.begin >= listEnd) {
      while (next.is(':') || next.is(',') || next.kind == TokenKind::Number ||
             (next.kind == TokenKind::Value && !next.startsLine))
        next = rest.nextCode();
      listEnd = next.begin;
      Token after = rest.nextCode();
      bool isOp = after.kind == TokenKind::String || after.text.contains('.') ||
                  (after.kind == TokenKind::Word && token.startsLine);
      listKind = next.is('=') && isOp && after.kind != TokenKind::Value
                     ? &Definitions::sure
                 : next.is('=') ||
                         (next.is(')') && (after.is('=') || after.text == "in"))
                     ? &Definitions::arguments
                     : nullptr;
    }
    if (listKind)
      define(listKind);
  }

  void noteSignature(uint64_t id, Token token, Lexer rest) {
    size_t &hash = signatures[id];
    for (int depth = 0; token.kind != TokenKind::End; token = rest.nextCode()) {
      if (depth == 0 &&
          (token.is('{') || (token.startsLine && token.text != "->")))
        break;
      depth += token.is('(') - token.is(')');
      if (token.kind != TokenKind::Value)
        hash = hash_combine(hash, token.text);
    }
  }

  std::vector<unsigned> parents{0};
  DenseMap<std::pair<uint64_t, unsigned>, Definitions> definitions;
  std::vector<uint64_t> awaitingRegion;
  bool isInLabel = false;
  Offset listEnd = 0;
  unsigned Definitions::*listKind = nullptr;
};

bool keepsDefinitions(Definitions before, Definitions after) {
  if (after.sure > std::max(before.sure, 1u))
    return false;
  // A result may take over the name of an argument, or the other way round.
  if (bool(before.sure) != bool(after.sure))
    return before.sure ? after.arguments > before.arguments
                       : after.arguments < before.arguments;
  return after.any() || !before.any();
}

Error refuseFor(StringRef name) {
  return createStringError("the edits would change what " + name +
                           " means to an op that is not checked");
}

std::vector<Statement *> findUnparsed(Statement &section) {
  std::vector<Statement *> unparsed;
  section.walk([&](Statement &statement) {
    if (statement.state != Statement::State::Parsed)
      unparsed.push_back(&statement);
  });
  return unparsed;
}

Error checkSection(StringRef text, Statement &section,
                   ArrayRef<TextEdit> edits) {
  std::vector<Statement *> unparsed = findUnparsed(section);
  if (unparsed.empty())
    return Error::success();
  Range range = section.getRange();
  std::string edited = applyEdits(text, range, edits);
  Mentions before(text, range), after(edited, {0, Offset(edited.size())});
  OffsetMap offsets(edits, range.begin);
  for (Statement *statement : unparsed) {
    Offset begin = statement->getBegin();
    for (const Name &name : statement->names) {
      const auto *old = before.findAt(begin + name.range.begin);
      const auto *now = after.findAt(offsets.toNew(begin + name.range.begin));
      if (!old || !now || name.role == Name::Role::Result)
        continue;
      bool isKept = now->id == old->id;
      // The fix of a function's header may change its signature.
      if (name.role == Name::Role::Definition &&
          statement->state == Statement::State::Broken)
        continue;
      // The fix of an error may change anything in its statement.
      if (!isKept && (name.kind != Name::Kind::Value ||
                      statement->state == Statement::State::Broken))
        continue;
      if (isKept ? !keepsDefinitions(before.findDefinitions(*old),
                                     after.findDefinitions(*now)) ||
                       before.signatures.lookup(old->id) !=
                           after.signatures.lookup(old->id)
                 : any_of(statement->bodies, [&](auto &body) {
                     return body->range.begin > name.range.begin &&
                            !Lexer(text, body->getRange())
                                 .nextCode()
                                 .text.starts_with("^");
                   }))
        return refuseFor(old->token.text);
    }
  }
  return Error::success();
}

} // namespace

Error checkUnparsedNames(const Document &document, ArrayRef<TextEdit> edits) {
  for (const auto &section : document.getSections())
    if (auto inside = getEditsIn(edits, section->getRange()); !inside.empty())
      if (Error error = checkSection(document.getText(), *section, inside))
        return error;
  return Error::success();
}

Error checkSameTokens(const Document &document, ArrayRef<TextEdit> edits,
                      uint64_t from, uint64_t to) {
  StringRef text = document.getText();
  std::string edited = applyEdits(text, edits);
  auto getId = [](const Token &token) {
    return token.kind == TokenKind::String ? getSymbolId(unquote(token.text))
                                           : getNameId(token.text);
  };
  for (Lexer before(text), after(edited);;) {
    Token old = before.next(), now = after.next();
    if (old.kind == TokenKind::End && now.kind == TokenKind::End)
      break;
    if (old.text.rtrim() != now.text.rtrim() &&
        (!from || getId(old) != from || getId(now) != to ||
         (old.kind == TokenKind::Value &&
          old.text.split('#').second != now.text.split('#').second)))
      return createStringError("the edits would turn '" +
                               old.text.take_front(80) + "' into '" +
                               now.text.take_front(80) + "'");
  }
  // Scopes on tokens are a guess, so MLIR judges what it can read.
  if (from == to || all_of(document.getSections(), [&](const auto &section) {
        return getEditsIn(edits, section->getRange()).empty() ||
               findUnparsed(*section).empty();
      }))
    return Error::success();
  Mentions before(text, {0, Offset(text.size())}),
      after(edited, {0, Offset(edited.size())});
  for (auto [old, now] : zip(before.all, after.all))
    if (old.id == from && before.findDefinitions(old).any() &&
        !after.findDefinitions(now).any())
      return createStringError("a mention of " + old.token.text +
                               " would be left without its definition");
  return Error::success();
}

} // namespace tlsp
