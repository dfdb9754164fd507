"""Seeded random editing.

TYPING_STATES and TYPING_SEED make a longer or another run. TYPING_CORPUS names a directory of
.mlir files whose functions are typed as well.
"""

import os
import pathlib
import random
import re

from client import position_at
from harness import CASES, ServerTest

STATES = int(os.environ.get("TYPING_STATES", 400))
SEED = int(os.environ.get("TYPING_SEED", 1))
FOLDERS = ("folds", "missed-cast", "failing-cast", "drops-attribute", "wrong-value", "parse-crash")
TEXTS = [path.read_text() for folder in FOLDERS for path in sorted((CASES / folder).iterdir())]
if corpus := os.environ.get("TYPING_CORPUS"):
    for path in sorted(pathlib.Path(corpus).rglob("*.mlir")):
        functions = re.findall(r"(?ms)^\w+\.func .*?^\}\n", path.read_text(errors="replace"))
        TEXTS += [function for function in functions if len(function) < 1500][:3]
SCRAPS = ["{", "}", "(", ")", '"', "\n", "//", "%", "?", " ", "é😀", "\n// -----\n", "x4", "^bb0:"]


def type_out(buffer, text, rng):
    """Types a text key by key, now and then deleting some and typing it again."""
    tail = rng.choice(["", "\n}\n"])
    buffer.edit(0, len(buffer.text), tail)
    cursor = 0
    while cursor < len(text):
        if cursor and rng.random() < 0.03:
            deleted = rng.randint(1, min(cursor, 12))
            buffer.edit(cursor - deleted, cursor, "")
            cursor -= deleted
        else:
            buffer.edit(cursor, cursor, text[cursor])
            cursor += 1
        yield cursor


def edit_at_random(buffer, rng):
    text = buffer.text
    spans = [match.span() for match in re.finditer(
        rng.choice([r".*\n", r"[%@#!^]\w+", r"\w+", r"tensor<.*?>", r"\W"]), text)] or [(0, 0)]
    (begin, end), other = rng.choice(spans), text[slice(*rng.choice(spans))]
    buffer.edit(begin, rng.choice([begin, end]), rng.choice(["", other, other, rng.choice(SCRAPS)]))


def observe(buffer, positions):
    context = {"includeDeclaration": True}
    return [buffer.diagnostics(), *(
        (buffer.request("hover", position=at),
         buffer.request("references", position=at, context=context)) for at in positions)]


class Typing(ServerTest):
    def check_no_crash_of_ours(self, client):
        """The server survives these too, but only MLIR's are to be expected."""
        self.assertNotIn("no statement to blame", client.take_log())
        self.assertNotIn("the analysis crashed", str(client.inbox))

    def test_every_request_is_answered_while_functions_are_typed(self):
        rng = random.Random(SEED)
        buffer = self.start().open("")
        states = 0
        while states < STATES:
            text = re.sub(r"(?m)^//.*\n", "", rng.choice(TEXTS))
            for cursor in type_out(buffer, text, rng):
                at = position_at(buffer.text, cursor)
                with self.subTest(buffer.text, at=at):
                    buffer.published()
                    for request in [buffer.send("hover", position=at),
                                    buffer.send("completion", position=at),
                                    buffer.send("codeAction", range={"start": at, "end": at},
                                                context={"diagnostics": []})]:
                        buffer.client.result(request)
                    self.check_no_crash_of_ours(buffer.client)
                buffer.client.inbox.clear()
                if (states := states + 1) == STATES:
                    break
        self.assertIsNone(buffer.client.request("shutdown"))

    def test_after_any_edits_all_is_as_on_opening_afresh(self):
        rng = random.Random(SEED)
        edited, fresh = self.start(), self.start()
        for _ in range(max(1, STATES // 40)):
            buffer = edited.open(rng.choice(TEXTS) + rng.choice(["", "// -----\n"])
                                 + rng.choice(TEXTS))
            for _ in range(3):
                before = buffer.text
                buffer.diagnostics()
                for _ in range(rng.randint(1, 4)):
                    edit_at_random(buffer, rng)
                    if rng.random() < 0.5:
                        buffer.published()
                names = [match.start() + 1 for match in re.finditer(r"[%@#^]\w", buffer.text)]
                positions = [position_at(buffer.text, index)
                             for index in rng.sample(names, min(len(names), 20))]
                with self.subTest(before=before, after=buffer.text):
                    self.assertEqual(observe(buffer, positions),
                                     observe(fresh.open(buffer.text), positions))
                    self.check_no_crash_of_ours(edited)
            edited.inbox.clear()
            fresh.inbox.clear()
