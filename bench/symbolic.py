"""A large export with symbolic sizes, as JAX writes one: each layer calls a helper of its own, and
one that all share."""

from pathlib import Path
from typing import Callable, Sequence

from editing import Session
from table import print_head, print_row, spread

ROWS, INT, ONE, THREE = "tensor<?x?x64xf32>", "tensor<i32>", "tensor<1xi32>", "tensor<3xi32>"
NAMED = (f'%b: {INT} {{jax.global_constant = "b"}}, %t: {INT} {{jax.global_constant = "t"}}, '
         f"%x: {ROWS}")
CALL = f"({INT}, {INT}, {ROWS}) -> {ROWS}"


def write_helper(name: str) -> str:
    return f"""func.func private @{name}({NAMED}) -> {ROWS} {{
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %width = stablehlo.constant dense<64> : {ONE}
  %0 = stablehlo.reshape %b : ({INT}) -> {ONE}
  %1 = stablehlo.reshape %t : ({INT}) -> {ONE}
  %2 = stablehlo.concatenate %0, %1, %width, dim = 0 : ({ONE}, {ONE}, {ONE}) -> {THREE}
  %3 = stablehlo.dynamic_broadcast_in_dim %zero, %2, dims = [] : (tensor<f32>, {THREE}) -> {ROWS}
  %4 = stablehlo.maximum %x, %3 : {ROWS}
  return %4 : {ROWS}
}}
"""


def write_layer(i: int) -> str:
    blocks = "".join(
        f"  %p{i}_{j} = stablehlo.dot_general %h{i}_{j}, %w, contracting_dims = [2] x [0] : "
        f"({ROWS}, tensor<64x64xf32>) -> {ROWS}\n"
        f"  %q{i}_{j} = stablehlo.tanh %p{i}_{j} : {ROWS}\n"
        f"  %h{i}_{j + 1} = stablehlo.add %q{i}_{j}, %h{i}_{j} : {ROWS}\n" for j in range(29))
    return (f"  %h{i}_0 = call @shared(%b, %t, %x{i}) : {CALL}\n{blocks}"
            f"  %x{i + 1} = call @relu{i}(%b, %t, %h{i}_29) : {CALL}\n")


def dynamic_export(lines: int) -> str:
    layers = lines // 100
    return f"""func.func public @main(%x: {ROWS}, %w: tensor<64x64xf32>) -> {ROWS} {{
  %b = stablehlo.get_dimension_size %x, dim = 0 : ({ROWS}) -> {INT}
  %t = stablehlo.get_dimension_size %x, dim = 1 : ({ROWS}) -> {INT}
  %y = call @wrapped(%b, %t, %x, %w) : ({INT}, {INT}, {ROWS}, tensor<64x64xf32>) -> {ROWS}
  return %y : {ROWS}
}}
func.func private @wrapped({NAMED.replace("%x", "%x0")}, %w: tensor<64x64xf32>) -> {ROWS} {{
{"".join(map(write_layer, range(layers)))}  return %x{layers} : {ROWS}
}}
""" + "".join(map(write_helper, ["shared", *(f"relu{i}" for i in range(layers))]))


def run(ours: Sequence[str], directory: Path, repeats: int,
        time_command: Callable[[Sequence[object]], float]) -> None:
    """Ten times the lines should take ten times as long."""
    sizes = (10_000, 100_000)
    print_head("Symbolic sizes (ms)", "Work", *(f"{lines:,} lines" for lines in sizes))
    texts = [dynamic_export(lines) for lines in sizes]
    paths = [directory / f"export-{lines}.mlir" for lines in sizes]
    for path, text in zip(paths, texts):
        path.write_text(text)
    for command in ("shapes", "check", "check --ignore=shape-mismatch"):
        print_row(f"`{command}`", *(
            spread([time_command([*ours, *command.split(), path]) for _ in range(repeats)])
            for path in paths))
    hovers = []
    for text in texts:
        line = text.count("\n", 0, text.rindex("return %x"))
        with Session(ours, text) as session:
            session.settle()
            place = {"textDocument": {"uri": session.buffer.uri},
                     "position": {"line": line, "character": 10}}
            hovers.append(spread(session.requests("textDocument/hover", place, repeats)))
    print_row("A hover on the last value", *hovers)
