"""At sampled line ends, checks that completion offers nothing that Enter could accept.

It asks in the whole file, and again without the rest of the paragraph, as when the line is typed.
"""

import re

from sweep import Sweep, sample

LINES_PER_FILE = 40


def check(sweep, source, buffer, end):
    items = buffer.request("completion", position=source.position(end))["items"]
    sweep.counts["line ends"] += 1
    if items:
        edit = items[0]["textEdit"]
        keeps_line = buffer.text_of(edit["range"]) == edit["newText"]
        sweep.fail("Enter would be swallowed" if keeps_line else "Enter would change the line",
                   source, f"{buffer.text[:end][-60:]!r} gets {edit['newText']!r}")


def main():
    sweep = Sweep(__doc__)
    for source in sweep.sources():
        ends = [match.end() for match in re.finditer(r"\S(?=[ \t]*\r?$)", source.text, re.M)]
        with sweep.open(source) as buffer:
            for end in sample(ends, LINES_PER_FILE):
                check(sweep, source, buffer, end)
                rest = source.text[end:].split("\n\n")[0]
                buffer.edit(end, end + len(rest), "")
                check(sweep, source, buffer, end)
                buffer.edit(end, end, rest)
    sweep.finish()


if __name__ == "__main__":
    main()
