"""Links of a chain in arith, index, math, complex, affine, scf and cf.

Each takes the chain and its last value, and gives the next one, or None if it does not fit.
"""

from chain import BOOL, INDEX, RARE_FLOATS, WIDTHS, Type, Value
from program import join

PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"
FLOAT_WIDTHS = {"f8E5M2": 8, "f8E4M3FN": 8, "f16": 16, "bf16": 16, "f32": 32, "f64": 64}


def pair(c, v):
    return join(c.random.sample([v, c.operand(v.type)], 2) if c.chance(0.3)
                else [v, c.operand(v.type)])


def overflow(c):
    return f"overflow<{c.pick(['nsw', 'nuw', 'nsw, nuw'])}>" if c.chance(0.3) else ""


def integer(c, v):
    if not v.type.is_integer:
        return None
    op = c.pick("addi addi subi subi muli shli andi ori xori maxsi minsi maxui minui divsi divui "
                "remsi remui ceildivsi ceildivui floordivsi shrsi shrui")
    flags = overflow(c) if op in ("addi", "subi", "muli", "shli") else ""
    if op in ("divsi", "divui", "shrsi", "shrui") and c.chance(0.2):
        flags = "exact"
    return c.emit(f"arith.{op} {pair(c, v)} {flags} : {v.type}", v.type)


def extended(c, v):
    if not v.type.is_integer or v.type.element == "index":
        return None
    op = c.pick("mulsi mului addui")
    if op != "addui":
        return c.emit(f"arith.{op}_extended {pair(c, v)} : {v.type}", v.type, 2)
    both = c.emit(f"arith.addui_extended {pair(c, v)} : {v.type}, {v.type.of('i1')}", v.type, 2)
    return Value(both.name, v.type.of("i1")) if both.name.endswith("#1") else both


def real(c, v):
    if not v.type.is_float:
        return None
    op = c.pick("addf subf mulf divf remf maximumf minimumf maxnumf minnumf negf negf")
    return c.emit(f"arith.{op} {v if op == 'negf' else pair(c, v)} {c.fast_math()} : {v.type}",
                  v.type)


def compare(c, v):
    if v.type.is_integer:
        op = f"cmpi {c.pick(PREDICATES)}"
    elif v.type.is_float:
        op = f"cmpf {c.pick('false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true')}"
    else:
        return None
    return c.emit(f"arith.{op}, {pair(c, v)} : {v.type}", v.type.of("i1"))


def select(c, v):
    if v.type.element == "i1" and c.chance(0.7):
        condition, chosen = v, c.operand(v.type.of(c.element()))
    else:
        condition, chosen = c.operand(c.pick([BOOL, v.type.of("i1")])), v
    types = join([condition.type] * (condition.type != BOOL) + [chosen.type])
    return c.emit(f"arith.select {condition}, {pair(c, chosen)} : {types}", chosen.type)


def convert(c, v):
    source = v.type
    target = source.of(c.pick([c.element(), *(value.type.element for value in c.values)]))
    widths = [{**WIDTHS, **FLOAT_WIDTHS}.get(type.element) for type in (source, target)]
    flags = ""
    if source == target or None in widths:
        return None
    if "index" in (source.element, target.element):
        op = c.pick("index_cast index_castui") if source.is_integer == target.is_integer else None
    elif widths[0] == widths[1] and (c.chance(0.4) or source.is_float == target.is_float):
        op = "bitcast"
    elif source.is_float != target.is_float:
        op = c.pick("fptosi fptoui" if source.is_float else "sitofp uitofp")
    elif source.is_float:
        op, flags = "extf" if widths[0] < widths[1] else "truncf", c.fast_math()
        if op == "truncf" and not c.runs and c.chance(0.2):
            flags = c.pick("downward upward toward_zero")
    else:
        op, flags = (c.pick("extsi extui"), "") if widths[0] < widths[1] else ("trunci",
                                                                               overflow(c))
    return op and c.emit(f"arith.{op} {v} {flags} : {source} to {target}", target)


def index(c, v):
    if v.type.kind != "scalar" or not v.type.is_integer:
        return None
    if v.type != INDEX or c.chance(0.1):
        target = Type(c.pick("i8 i32 i64")) if v.type == INDEX else INDEX
        return c.emit(f"index.{c.pick('casts castu')} {v.typed} to {target}", target)
    if c.chance(0.2):
        return c.emit(f"index.cmp {c.pick(PREDICATES)}({pair(c, v)})", BOOL)
    op = c.pick("add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu "
                "shl shrs shru and or xor")
    return c.emit(f"index.{op} {pair(c, v)}", INDEX)


def math(c, v):
    if v.type.is_integer and v.type.element != "index":
        op = c.pick("absi ctlz cttz ctpop" + " ipowi" * (not c.runs))
    elif v.type.is_float and v.type.element not in RARE_FLOATS:
        op = c.pick("absf ceil floor round roundeven trunc sqrt copysign fma exp exp2 log log2 "
                    "log10 sin cos tanh powf" + " erf atan2 expm1 log1p asin acosh" * (not c.runs))
    else:
        return None
    more = {"copysign": 1, "powf": 1, "atan2": 1, "ipowi": 1, "fma": 2}.get(op, 0)
    operands = join([v, *(c.operand(v.type) for _ in range(more))])
    return c.emit(f"math.{op} {operands} : {v.type}", v.type)


def complex_number(c, v):
    if v.type.kind == "scalar" and v.type.element in ("f32", "f64"):
        type = Type(f"complex<{v.type}>")
        return c.emit(f"complex.create {pair(c, v)} : {type}", type)
    if not v.type.element.startswith("complex"):
        return None
    op = c.pick("add sub mul neg conj re im eq neq" + " div exp log abs" * (not c.runs))
    operands = pair(c, v) if op in ("add", "sub", "mul", "div", "eq", "neq") else v
    type = Type(v.type.element[8:-1]) if op in ("re", "im", "abs") else v.type
    return c.emit(f"complex.{op} {operands} : {v.type}", BOOL if "eq" in op else type)


def affine_expression(c, depth=2):
    if not depth or c.chance(0.2):
        return c.pick("d0 d0 d1 s0 1 -3")
    left, op = affine_expression(c, depth - 1), c.pick("+ + - * floordiv ceildiv mod")
    right = (affine_expression(c, depth - 1) if op in "+-"
             else c.pick("1 2 3 4 8 s0" + " -1 -2" * (op == "*")))
    return f"({left} {op} {right})"


def affine(c, v):
    if v.type != INDEX:
        return None
    op = c.pick("apply apply apply min max delinearize linearize")
    basis = [c.pick([1, 2, 3, 4]) for _ in range(c.pick([2, 3]))]
    count, basis = len(basis), join(c.mixed(basis[c.chance(0.5):]))
    if op == "delinearize":
        return c.emit(f"affine.delinearize_index {v} into ({basis}) : {join([INDEX] * count)}",
                      INDEX, count)
    if op == "linearize":
        parts = c.random.sample([v, *(c.index(c.pick([0, 1])) for _ in range(count - 1))], count)
        return c.emit(f"affine.linearize_index {'disjoint' * c.chance(0.4)} [{join(parts)}] "
                      f"by ({basis}) : index", INDEX)
    results = join(affine_expression(c) for _ in range(1 if op == "apply" else 2))
    return c.emit(f"affine.{op} affine_map<(d0, d1)[s0] -> ({results})>({pair(c, v)})"
                  f"[{c.index(c.pick([1, 2, 4]))}]", INDEX)


def loop(c, v):
    if v.type.kind != "scalar" or not v.type.is_integer:
        return None
    type, i, a, b = v.type, c.new_name(), c.new_name(), c.new_name()
    inits = f"iter_args({a} = {v}, {b} = {c.operand(type)}) -> ({type}, {type})"
    total = c.new_name()
    is_affine = type == INDEX and c.chance(0.5)
    body = (f"{{ {total} = arith.addi {a}, {i} : {type}\n" * c.chance(0.6)) or "{"
    choices = [a, b, i, v] + [total] * 3 * (total in body)
    body += (f" {'affine' if is_affine else 'scf'}.yield {c.pick(choices)}, {c.pick(choices)} : "
             f"{type}, {type} }}")
    if is_affine:
        return c.emit(f"affine.for {i} = {c.pick([-2, 0, 1])} to {c.pick([0, 1, 2, 3, 9])} "
                      f"step {c.pick([1, 2, 4])} {inits} {body}", type, 2)
    if c.runs:
        if type == BOOL:
            return None
        bounds = [c.argument(type, c.pick(numbers)) for numbers in ("0 2", "0 3 9", "1 2 4")]
    else:
        bounds = [c.operand(type), c.pick([v, c.operand(type)]), c.operand(type)]
    return c.emit(f"scf.for {'unsigned' * c.chance(0.3)} {i} = {bounds[0]} to {bounds[1]} "
                  f"step {bounds[2]} {inits} : {type} {body}", type, 2)


def branch(c, v):
    if v.type.kind == "tensor":
        return None
    condition = v if v.type == BOOL else c.operand(BOOL)
    first, second = (f"{c.pick([v, c.operand(v.type)])} : {v.type}" for _ in range(2))
    style = c.pick("if if switch cf affine")
    if style == "if":
        return c.emit(f"scf.if {condition} -> {v.type} {{ scf.yield {first} }} "
                      f"else {{ scf.yield {second} }}", v.type)
    if style == "switch":
        return c.emit(f"scf.index_switch {c.operand(INDEX)} -> {v.type} case {c.pick([0, 1, -1])} "
                      f"{{ scf.yield {first} }} default {{ scf.yield {second} }}", v.type)
    if style == "affine":
        operands = [c.index(c.pick([0, 1, 4])) for _ in range(2)] + [c.index(2)]
        return c.emit(f"affine.if affine_set<(d0, d1)[s0] : ({affine_expression(c)} "
                      f"{c.pick('>= ==')} 0)>({join(operands[:2])})[{operands[2]}] -> {v.type} "
                      f"{{ affine.yield {first} }} else {{ affine.yield {second} }}", v.type)
    joined = c.new_name()
    jump = f"cf.cond_br {condition}, ^end({first}), ^end({second})"
    if c.chance(0.4):
        jump = (f"cf.switch {c.operand(Type('i8'))} : i8, [default: ^end({first}), "
                f"{c.pick([0, 1, -1])}: ^end({second})]")
    return c.emit(f"scf.execute_region -> {v.type} {{ {jump}\n"
                  f"^end({joined}: {v.type}): scf.yield {joined} : {v.type} }}", v.type)


ELEMENTWISE = [integer, integer, integer, extended, real, real, compare, select, convert, convert,
               math]
CONTROL = [loop, branch]
