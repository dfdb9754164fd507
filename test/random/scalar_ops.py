"""Each function in OPS computes a scalar in a way that folders know, and prints it."""

BINARY = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"]
DIVISIONS = ["divsi", "divui", "remsi", "remui", "ceildivsi", "floordivsi", "shli", "shrsi"]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]


def keep(program, value):
    program.scalars.append(value)
    program.show_scalar(value)


def arithmetic(program):
    value = program.scalar()
    for _ in range(program.random.randint(1, 3)):
        if program.chance(0.25):
            op = program.random.choice(DIVISIONS)
            pair = [value, program.constant(program.random.randint(1, 4), "i32")]
        else:
            op = program.random.choice(BINARY)
            pair = program.random.sample([value, program.scalar()], 2)
        value = program.emit(f"arith.{op} {pair[0]}, {pair[1]} : i32")
    keep(program, value)


def compare(program):
    left, right = program.scalar(), program.scalar()
    holds = program.emit(f"arith.cmpi {program.random.choice(PREDICATES)}, {left}, {right} : i32")
    keep(program, program.emit(f"arith.select {holds}, {left}, {program.scalar()} : i32"))


def convert(program):
    """Sends a value through a few widths and back."""
    value, source = program.scalar(), "i32"
    route = [program.random.choice(["i8", "i16", "i64", "index", "index"]) for _ in range(3)]
    for target in [*route, "i32"]:
        if target == source:
            continue
        if "index" in (source, target):
            op = program.random.choice(["index_cast", "index_castui"])
        elif int(target[1:]) < int(source[1:]):
            op = "trunci"
        else:
            op = program.random.choice(["extsi", "extui"])
        value, source = program.emit(f"arith.{op} {value} : {source} to {target}"), target
    keep(program, value)


OPS = [arithmetic, compare, convert]
