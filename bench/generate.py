"""Seeded MLIR files that look like exported models: chains of layers of many shapes."""

import random

LINES_PER_FUNCTION = 60
ALIASES = """\
#same = affine_map<(d0, d1) -> (d0, d1)>
#row = affine_map<(d0, d1) -> (d1)>
"""
ACTIVATIONS = ["math.tanh", "math.exp", "math.erf", "math.sqrt", "arith.negf", "math.absf"]


def tensor(*sizes: object) -> str:
    return f"tensor<{'x'.join(map(str, sizes))}xf32>"


class Function:
    """Each layer reads the one before it, so that nothing is dead."""

    def __init__(self, rng: random.Random, weight_bytes_per_line: int) -> None:
        self.rng = rng
        self.weight_bytes_per_line = weight_bytes_per_line
        self.weight_bytes = 0
        self.lines = ["  %zero = arith.constant 0.000000e+00 : f32",
                      "  %c0 = arith.constant 0 : index"]
        self.count = 0
        self.value = "%input"
        self.rows, self.columns = rng.randrange(1, 129), rng.randrange(96, 257)
        self.input_type = self.type

    @property
    def type(self) -> str:
        return tensor(self.rows, self.columns)

    def add(self, text: str) -> str:
        self.count += 1
        self.lines += f"  %{self.count} = {text}".split("\n")
        return f"%{self.count}"

    def constant(self, *sizes: int) -> str:
        return self.add(f"arith.constant dense<{self.rng.uniform(-2, 2):.6e}> : {tensor(*sizes)}")

    def weights(self) -> tuple[str, int]:
        """A matrix with as many rows as the value has columns, and its own columns."""
        if not self.weight_bytes_per_line:
            columns = self.rng.randrange(8, 513)
            return self.constant(self.columns, columns), columns
        owed = (len(self.lines) + 6) * self.weight_bytes_per_line - self.weight_bytes
        columns = min(max(owed // (8 * self.columns), 32), 1024)
        digits = self.rng.randbytes(4 * self.columns * columns).hex().upper()
        self.weight_bytes += len(digits)
        type_ = tensor(self.columns, columns)
        return self.add(f'arith.constant dense<"0x{digits}"> : {type_}'), columns

    def matmul(self) -> None:
        weights, columns = self.weights()
        operand, operand_type = self.value, self.type
        if self.rng.random() < 0.1:
            operand_type = tensor("?", self.columns)
            operand = self.add(f"tensor.cast {self.value} : {self.type} to {operand_type}")
        inputs = f"{operand}, {weights} : {operand_type}, {tensor(self.columns, columns)}"
        self.columns = columns
        empty = self.add(f"tensor.empty() : {self.type}")
        zeros = self.add(f"linalg.fill ins(%zero : f32) outs({empty} : {self.type}) -> {self.type}")
        self.value = self.add(
            f"linalg.matmul ins({inputs}) outs({zeros} : {self.type}) -> {self.type}")

    def bias_and_activation(self) -> None:
        bias = self.constant(self.columns)
        scale = self.add(f"arith.constant {self.rng.uniform(0.1, 4):.6e} : f32")
        empty = self.add(f"tensor.empty() : {self.type}")
        first = self.count + 2
        self.value = self.add(f"""\
linalg.generic {{indexing_maps = [#same, #row, #same], iterator_types = ["parallel", "parallel"]}} \
ins({self.value}, {bias} : {self.type}, {tensor(self.columns)}) outs({empty} : {self.type}) {{
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %{first} = arith.addf %in, %in_0 : f32
    %{first + 1} = arith.mulf %{first}, {scale} : f32
    %{first + 2} = {self.rng.choice(ACTIVATIONS)} %{first + 1} : f32
    linalg.yield %{first + 2} : f32
  }} -> {self.type}""")

    def pad(self) -> None:
        before, extra = self.type, self.rng.randrange(1, 9)
        self.rows += extra
        self.value = self.add(f"""\
tensor.pad {self.value} low[0, 0] high[{extra}, 0] {{
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  }} : {before} to {self.type}""")

    def slice(self) -> None:
        before = self.type
        self.rows = self.rng.randrange(1, self.rows + 1)
        self.value = self.add(f"tensor.extract_slice {self.value}[%c0, 0] [{self.rows}, "
                              f"{self.columns}] [1, 1] : {before} to {self.type}")

    def write(self, name: str, lines: int) -> str:
        while len(self.lines) < lines - 12:
            self.matmul()
            self.bias_and_activation()
            if self.rng.random() < 0.2:
                self.slice() if self.rng.randrange(200) < self.rows else self.pad()
        return "\n".join([f"func.func @{name}(%input: {self.input_type}) -> {self.type} {{",
                          *self.lines, f"  return {self.value} : {self.type}", "}\n"])


def one_function(lines: int, weight_bytes: int = 0) -> str:
    return ALIASES + Function(random.Random(1), weight_bytes // lines).write("forward", lines)


def many_functions(lines: int) -> str:
    rng = random.Random(2)
    functions = [ALIASES]
    while lines > 0:
        size = rng.randrange(LINES_PER_FUNCTION // 2, LINES_PER_FUNCTION * 3 // 2)
        functions.append(Function(rng, 0).write(f"layer_{len(functions)}", size))
        lines -= functions[-1].count("\n")
    return "".join(functions)


def with_weights() -> str:
    return one_function(5000, 50 << 20)


def all_dynamic(lines: int) -> str:
    """One function in which canonicalization rebuilds or erases every op."""
    fixed, any_size = tensor(8, 8), tensor("?", "?")
    layers = "".join(f"""\
  %in{n} = tensor.cast %v{n} : {fixed} to {any_size}
  %size{n} = tensor.dim %in{n}, %c0 : {any_size}
  %empty{n} = tensor.empty(%size{n}, %size{n}) : {any_size}
  %zeros{n} = linalg.fill ins(%zero : f32) outs(%empty{n} : {any_size}) -> {any_size}
  %out{n} = linalg.matmul ins(%in{n}, %in{n} : {any_size}, {any_size}) \
outs(%zeros{n} : {any_size}) -> {any_size}
  %v{n + 1} = tensor.cast %out{n} : {any_size} to {fixed}
""" for n in range(lines // 6))
    return f"""\
func.func @forward(%v0: {fixed}) -> {fixed} {{
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
{layers}  return %v{lines // 6} : {fixed}
}}
"""


def small_kernels(lines: int) -> str:
    """Short functions of loops over buffers, with no linalg."""
    rng = random.Random(3)

    def write(number: int) -> str:
        size = rng.randrange(2, 500)
        buffer = f"memref<{size}x{size}xf32>"
        return f"""\
func.func @kernel_{number}(%a: {buffer}, %b: {buffer}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant {size} : index
  scf.for %i = %c0 to %size step %c1 {{
    scf.for %j = %c0 to %size step %c1 {{
      %x = memref.load %a[%i, %j] : {buffer}
      %y = memref.load %b[%j, %i] : {buffer}
      %product = arith.mulf %x, %y : f32
      memref.store %product, %a[%i, %j] : {buffer}
    }}
  }}
  return
}}
"""

    return "".join(map(write, range(lines // 14)))
