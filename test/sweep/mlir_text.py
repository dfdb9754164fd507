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
OP = re.compile(r' *(?:%[\w:, %]+ = )?"([\w.]+)"\(')
SHAPE = re.compile(r"\b(?:tensor|memref)<((?:[\d?]+x)*)")
EFFECT = re.compile(r"store|atomic|dma|assert|call|print|dealloc|barrier|^memref\.copy")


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


def list_ops(generic):
    """Gives each op's name and the shapes in its type, which follows its regions."""
    opened = []
    for line in generic.splitlines():
        if match := OP.match(line):
            opened.append(match[1])
        if opened and not line.endswith("{") and (match or line.lstrip().startswith("})")):
            yield opened.pop(), SHAPE.findall(line.rpartition(" : (")[2])


def find_losses(before, after):
    """Names the ops with side effects that went, and those with more `?` at one rank."""
    def survey(generic):
        ops, types, unknowns = Counter(), Counter(), Counter()
        for name, shapes in list_ops(generic):
            ops[name] += 1
            for shape in shapes if not name.endswith(".cast") else []:
                types[name, shape.count("x")] += 1
                unknowns[name, shape.count("x")] += shape.count("?")
        return ops, types, unknowns

    old_ops, old_types, old_unknowns = survey(before)
    ops, types, unknowns = survey(after)
    return ([f"a {name} went" for name in old_ops - ops if EFFECT.search(name)]
            + [f"a {name} is less static" for name, rank in unknowns - old_unknowns
               if types[name, rank] <= old_types[name, rank]])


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
