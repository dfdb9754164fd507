"""What the sweep needs to know of MLIR text. It shares no code with what it checks."""

import re
from collections import Counter

MARKER = re.compile(r"^[ \t]*// -----[ \t]*\r?(?:\n|\Z)", re.M)
STRING = r'"(?:[^"\\\n]|\\.)*"'
STRING_OR_COMMENT = re.compile(STRING + r"|//[^\r\n]*")
STRING_OR_VALUE = re.compile(STRING + r"|%[\w$.-]+")
CONSTANT = re.compile(
    r'( *)(%\w+) = ("(?:\w+\.[cC]onst(?:ant|_\w+)?|ub\.poison|'
    r'llvm\.mlir\.(?:constant|poison|undef|zero|addressof))"\(\).*)'
)


def split_chunks(text):
    return MARKER.split(text)


def find_comments(text):
    found = STRING_OR_COMMENT.findall(text) if "//" in text else []
    return Counter(token.rstrip() for token in found if token.startswith("//"))


def strip_comments(text):
    return STRING_OR_COMMENT.sub(lambda m: "" if m[0].startswith("//") else m[0], text)


def normalize(generic, keep_unused=True):
    """Makes mlir-opt's generic form independent of names and of the order of constants.

    A use of a constant becomes its depth and value, so where it was hoisted to still counts.
    """
    names, constants, lines = {}, [], []
    for line in strip_comments(generic).splitlines():
        match = CONSTANT.fullmatch(line)
        if match:
            constants.append(f"<{len(match[1])} {match[3]}>")
            names[match[2]] = constants[-1]
        elif line.strip():
            lines.append(line.rstrip())

    def rename(match):
        if match[0].startswith('"'):
            return match[0]
        return names.setdefault(match[0], f"%{len(names) - len(constants)}")

    text = STRING_OR_VALUE.sub(rename, "\n".join(lines))
    return text, sorted(constant for constant in constants if keep_unused or constant in text)


def find_unknown_statements(text, dialects):
    """Each line that has an op of one of these dialects, without the names of what it uses."""
    if not dialects:
        return Counter()
    op = re.compile(
        r'\s*((?:%[\w$.:, %-]+=\s*)?)("?(?:' + "|".join(map(re.escape, dialects)) + r")\.\w.*)"
    )
    matches = filter(None, map(op.match, strip_comments(text).splitlines()))
    return Counter(m[1] + re.sub(r"%[\w$.-]+(#\d+)?", "%", m[2]).rstrip() for m in matches)


def apply_edits(text, edits):
    """Applies the edits of a fix in the JSON report."""
    starts = [1 if text.startswith("\ufeff") else 0]
    starts += [match.end() for match in re.finditer(r"\r\n|\r|\n", text)]

    def locate(position):
        return starts[position["line"] - 1] + position["column"] - 1

    pieces, done = [], 0
    for edit in edits:
        pieces += [text[done:locate(edit["range"]["start"])], edit["newText"]]
        done = locate(edit["range"]["end"])
    return "".join(pieces) + text[done:]
