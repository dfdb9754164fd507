"""Each function in OPS adds control flow to a program, whose regions `fill_region` fills."""

from program import Tensor, join, tensor_type


def branch(program, fill_region):
    shape = program.tensor().shape
    dims = program.blur(shape)
    name = program.emit(f"scf.if {program.condition()} -> {tensor_type(dims)} {{")
    for end in ["} else {", "}"]:
        with program.region():
            fill_region(program)
            program.line(f"scf.yield {program.cast(program.tensor(shape), dims).typed}")
        program.line(end)
    return Tensor(name, shape, dims)


def bounds(program, trips):
    lower, step = program.random.randint(0, 2), program.random.randint(1, 2)
    upper = lower + trips * step - (program.random.randrange(step) if trips else 0)
    return f"{program.index(lower)} to {program.index(upper)} step {program.index(step)}"


def loop(program, fill_region):
    first = program.tensor()
    initial = [first, program.tensor(first.shape)][:program.random.randint(1, 2)]
    carried = [Tensor(program.new_name(), first.shape, tensor.dims) for tensor in initial]
    trip_bounds, name = bounds(program, program.random.randint(0, 3)), program.new_name()
    types = join(tensor.type for tensor in initial)
    program.line(f"{name}:{len(initial)} = scf.for {program.new_name()} = {trip_bounds} iter_args("
                 f"{join(f'{a} = {b}' for a, b in zip(carried, initial))}) -> ({types}) {{")
    with program.region():
        program.tensors += carried
        fill_region(program)
        yielded = [program.cast(program.tensor(first.shape), tensor.dims) for tensor in initial]
        program.line(f"scf.yield {join(yielded)} : {types}")
    program.line("}")
    program.tensors += [Tensor(f"{name}#{i}", first.shape, tensor.dims)
                        for i, tensor in enumerate(initial)]


def growing_loop(program, _):
    seed = program.tensor(program.random_shape(1))
    start, state = program.cast(seed, [None]), program.new_name()
    trips = program.random.randint(0, 2)
    name = program.emit(f"scf.for {program.new_name()} = {bounds(program, trips)} "
                        f"iter_args({state} = {start}) -> {start.type} {{")
    with program.region():
        longer = program.emit(
            f"tensor.concat dim(0) {state}, {seed} : ({start.type}, {seed.type}) -> {start.type}")
        program.line(f"scf.yield {longer} : {start.type}")
    program.line("}")
    return Tensor(name, (seed.shape[0] * (trips + 1),), start.dims)


def narrow_loop(program, _):
    """Counts in eight bits, between bounds that may be further apart than those hold."""
    lower, upper = program.random.randint(-120, 0), program.random.randint(-20, 60)
    ends = [program.constant(number, "i8") for number in (lower, upper, 60)]
    counter = program.new_name()
    program.line(f"scf.for {counter} = {ends[0]} to {ends[1]} step {ends[2]} : i8 {{")
    program.line(f"  vector.print {counter} : i8")
    program.line("}")


def while_loop(program, fill_region):
    initial = program.tensor()
    zero, one, limit = program.index(0), program.index(1), program.index(2)
    name, count, state = program.new_name(), program.new_name(), program.new_name()
    results = f"index, {initial.type}, i32, i32"
    program.line(f"{name}:4 = scf.while ({count} = {zero}, {state} = {initial})"
                 f" : (index, {initial.type}) -> ({results}) {{")
    with program.region():
        values = [program.scalar() for _ in range(3)]
        more = program.emit(f"arith.cmpi ult, {count}, {limit} : index")
        chosen = program.emit(f"scf.if {more} -> i32 {{")
        for value, end in zip(values, ["} else {", "}"]):
            with program.region():
                program.line(f"scf.yield {program.emit(f'arith.addi {value}, %y : i32')} : i32")
            program.line(end)
        second = program.random.choice([chosen, values[2]])
        program.line(f"scf.condition({more}) {count}, {state}, {chosen}, {second} : {results}")
    count, state, first, second = (program.new_name() for _ in range(4))
    program.line("} do {")
    program.line(f"^bb0({count}: index, {state}: {initial.type}, {first}: i32, {second}: i32):")
    with program.region():
        program.tensors.append(Tensor(state, initial.shape, initial.dims))
        program.show_scalar(program.emit(f"arith.subi {first}, {second} : i32"))
        fill_region(program)
        following = program.cast(program.tensor(initial.shape), initial.dims)
        count = program.emit(f"arith.addi {count}, {one} : index")
        program.line(f"scf.yield {count}, {following} : index, {initial.type}")
    program.line("}")
    program.show_scalar(f"{name}#3")
    return Tensor(f"{name}#1", initial.shape, initial.dims)


def forall(program, _):
    size = program.random.randint(1, 3)
    outputs = [program.tensor([size]) for _ in range(2)]
    tiles = [program.cast(program.tensor([1]), [1]) for _ in outputs]
    shared = [program.new_name() for _ in outputs]
    threads = join(program.mixed([program.random.randint(1, size)]))
    name, thread = program.new_name(), program.new_name()
    program.line(f"{name}:2 = scf.forall ({thread}) in ({threads}) shared_outs("
                 f"{join(f'{a} = {b}' for a, b in zip(shared, outputs))})"
                 f" -> ({join(output.type for output in outputs)}) {{")
    program.line("  scf.forall.in_parallel {")
    for i in program.random.sample(range(2), program.random.choice([1, 2, 2])):
        program.line(f"    tensor.parallel_insert_slice {tiles[i]} into {shared[i]}[{thread}]"
                     f" [1] [1] : {tiles[i].type} into {outputs[i].type}")
    program.line("  }")
    program.line("}")
    program.tensors += [Tensor(f"{name}#{i}", (size,), output.dims)
                        for i, output in enumerate(outputs)]


OPS = [branch, branch, loop, loop, growing_loop, narrow_loop, while_loop, forall]
