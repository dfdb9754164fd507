"""What an error's quick fixes cost an editor that asks for them, and what old syntax costs."""

from typing import Callable, Sequence

import generate
from editing import Session, find_near_middle, position_at
from table import compare, print_head, print_row, spread, start_comparison

METHOD = "textDocument/codeAction"
# Each changes the first group of a match near the middle.
MISTAKES = {
    "A misspelt value": (r"linalg\.matmul ins\((%)", "%v"),
    "A misspelt op": (r"linalg\.(matmul) ", "matmlu"),
    "A stale type": (r"linalg\.matmul ins\(%\d+, %\d+ : tensor<(\d+)x", "?"),
}


def ask_for_fixes(command: Sequence[str], lines: int, repeats: int) -> list[list[float]]:
    text = generate.one_function(lines)
    samples = []
    with Session(command, text) as session:
        for pattern, new in MISTAKES.values():
            match = find_near_middle(text, pattern)
            begin = match.start(1)
            session.buffer.edit(begin, match.end(1), new)
            session.settle()
            at = position_at(text, begin)
            params = {"textDocument": {"uri": session.buffer.uri},
                      "range": {"start": at, "end": at},
                      "context": {"diagnostics": [], "only": ["quickfix"]}}
            assert session.client.request(METHOD, params), "no fix is offered"
            samples.append(session.requests(METHOD, params, 5 * repeats))
            session.buffer.edit(begin, begin + len(new), match[1])
    return samples


def make_old_tosa(lines: int) -> str:
    type_ = "tensor<4x8xf32>"
    body = "".join(f"  %{n + 1} = tosa.reshape %{n} {{new_shape = array<i64: 4, 8>}} "
                   f": ({type_}) -> {type_}\n" for n in range(lines))
    return f"func.func @main(%0: {type_}) -> {type_} {{\n{body}  return %{lines} : {type_}\n}}\n"


def run(command: Sequence[str], repeats: int, time_command: Callable[..., float]) -> None:
    start_comparison("Quick fixes for an error, in one function (ms)", "1,000 lines",
                     "100,000 lines")
    for title, large, small in zip(MISTAKES, *(ask_for_fixes(command, lines, repeats)
                                               for lines in (100_000, 1000))):
        compare(title, large, small)
    print_head("Old TOSA on every line (ms)", "Lines", "`check`", "`check --fix`")
    for lines in (1000, 10_000):
        text = make_old_tosa(lines).encode()
        print_row(f"{lines:,}", *(
            spread([time_command([*command, "check", "--select=invalid-ir", *flags, "-"], text)])
            for flags in ([], ["--fix"])))
