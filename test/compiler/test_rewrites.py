"""A compiler's canonicalization as edits, and what stays of the author's text."""

from compilers import MLIR_OPT, CompilerTest


class Rewrites(CompilerTest):
    def canonicalize(self, text, program=MLIR_OPT):
        return self.run_tool("canonicalize", "--compiler", program, text=text)

    def test_names_comments_and_layout_stay(self):
        text = """\
!row = tensor<4xf32>
func.func @f(%row: !row, %n: index) -> f32 {
    %yes = arith.constant true
    %zero = arith.constant 0.0 : f32 // the start
    %any = tensor.cast %row : !row to tensor<?xf32> // from the importer
    %sum = scf.if %yes -> f32 {
        // Always taken.
        %item = tensor.extract %any[%n]
            : tensor<?xf32> loc("model.py":3:1)
        scf.yield %item : f32
    } else {
        scf.yield %zero : f32 // never
    }
    %twice = "arith.addf"(%sum, %sum) : (f32, f32) -> f32
    return %twice : f32
}
"""
        wanted = """\
!row = tensor<4xf32>
func.func @f(%row: !row, %n: index) -> f32 {
    // the start
    // from the importer
    // never
    // Always taken.
    %item = tensor.extract %row[%n]
        : tensor<4xf32> loc("model.py":3:1)
    %twice = "arith.addf"(%item, %item) : (f32, f32) -> f32
    return %twice : f32
}
"""
        for line_break in ("\n", "\r\n"):
            self.assertEqual(self.canonicalize(text.replace("\n", line_break)).stdout,
                             wanted.replace("\n", line_break))

    def test_a_function_is_spared_if_it_would_lose_an_attribute_or_a_value(self):
        faulty = self.wrap('case "$*" in *canonicalize*) '
                           'text=$(echo "$text" | sed "s/{my.tag}/        /; s/subi/addi/");; esac')
        function = """func.func @%s(%%a: i32, %%b: i32) -> i32 {
  %%unused = arith.muli %%a, %%b : i32
  %%c = arith.%s : i32
  return %%c : i32
}
"""
        spared = function % ("f", "xori %a, %b {my.tag}") + function % ("g", "subi %a, %b")
        other = function % ("h", "xori %a, %b")
        run = self.canonicalize(spared + other, faulty)
        self.assertEqual(run.stdout,
                         spared + other.replace("  %unused = arith.muli %a, %b : i32\n", ""))
        self.assertRegex(run.stderr,
                         "would drop the attribute 'my.tag'(.|\n)*would change its values")

    def function(self, body):
        return ("func.func @f(%x: i32, %y: i32, %n: index) -> i32 {\n"
                + "".join(f"  {line}\n" for line in body) + "  return %r : i32\n}\n")

    def assert_becomes(self, body, wanted):
        self.assertEqual(self.canonicalize(self.function(body)).stdout, self.function(wanted))

    def test_an_op_that_vanishes_keeps_its_attribute_unless_it_is_unused(self):
        zero, square = "%zero = arith.constant 0 : i32", "%r = arith.muli %x, %x : i32"
        for body in ([zero, "%r = arith.addi %x, %zero {my.tag} : i32"],
                     [zero.replace("0", "{my.tag} 0"), "%r = arith.addi %x, %zero : i32"]):
            self.assert_becomes(body, body)
        self.assert_becomes(["%unused = arith.addi %x, %y {my.tag} : i32", square], [square])
        two, use = "%two = arith.constant {my.tag} 2 : i32", "%r = arith.xori %s, %two : i32"
        square = square.replace("%r", "%s")
        self.assert_becomes([square, two, use], [two, square, use])

    def test_a_name_never_passes_to_another_value(self):
        self.assert_becomes(
            ["%batch = arith.constant 8 : i32", "%p = arith.addi %x, %batch : i32",
             "%r = arith.addi %p, %batch : i32"],
            ["%c16_i32 = arith.constant 16 : i32", "%r = arith.addi %x, %c16_i32 : i32"])
        self.assert_becomes(
            ["%two = arith.constant 2 : i32", "%four = arith.muli %two, %two : i32",
             "%same = arith.andi %x, %x : i32", "%r = arith.muli %four, %same : i32"],
            ["%four = arith.constant 4 : i32", "%r = arith.muli %x, %four : i32"])
        self.assert_becomes(
            ["%yes = arith.constant true", "%less = arith.cmpi slt, %x, %y : i32",
             "%more = arith.xori %less, %yes : i1", "%r = arith.extui %more : i1 to i32"],
            ["%more = arith.cmpi sge, %x, %y : i32", "%r = arith.extui %more : i1 to i32"])

    def test_a_loop_that_loses_a_result_keeps_names_and_locations(self):
        self.assert_becomes(
            ["%same, %r = scf.for %i = %x to %y step %y iter_args(%b = %y, %a = %x) -> (i32, i32)"
             " : i32 {", "  %next = arith.muli %a, %b : i32",
             '  scf.yield %b, %next : i32, i32 loc("yield")', '} loc("loop")'],
            ["%r = scf.for %i = %x to %y step %y iter_args(%a = %x) -> (i32) : i32 {",
             "  %next = arith.muli %a, %y : i32", '  scf.yield %next : i32 loc("yield")',
             '} loc("loop")'])

    def test_arguments_that_start_alike_keep_their_own_names(self):
        self.assert_becomes(
            ["%same, %r = scf.for %i = %x to %y step %y iter_args(%scale = %x, %product = %x)"
             " -> (i32, i32) : i32 {", "  %next = arith.muli %product, %scale : i32",
             "  scf.yield %scale, %next : i32, i32", "}"],
            ["%r = scf.for %i = %x to %y step %y iter_args(%product = %x) -> (i32) : i32 {",
             "  %next = arith.muli %product, %x : i32", "  scf.yield %next : i32", "}"])

    def test_the_first_argument_of_a_while_loop_may_go(self):
        test = "  %c = arith.cmpi slt, %k, %y : i32"
        self.assert_becomes(
            ["%other, %r = scf.while (%by = %x, %k = %x) : (i32, i32) -> (i32, i32) {", test,
             "  scf.condition(%c) %by, %k : i32, i32", "} do {", "^loop(%a: i32, %b: i32):",
             "  %m = arith.muli %b, %a : i32", "  scf.yield %a, %m : i32, i32", "}"],
            ["%r = scf.while (%k = %x) : (i32) -> i32 {", test,
             "  scf.condition(%c) %k : i32", "} do {", "^loop(%b: i32):",
             "  %m = arith.muli %b, %x : i32", "  scf.yield %m : i32", "}"])

    def test_comments_go_along_when_branches_are_swapped(self):
        square = ["  // Even.", "  %s = arith.muli %x, %x : i32", "  scf.yield %s : i32 // big"]
        gap = ["  // Odd.", "  %d = arith.subi %y, %x : i32", "  scf.yield %d : i32"]
        cut = "%odd = arith.trunci %x : i32 to i1"
        self.assert_becomes(
            ["%yes = arith.constant true", cut, "%even = arith.xori %odd, %yes : i1",
             "%r = scf.if %even -> i32 {", *square, "} else {", *gap, "}"],
            [cut, "%r = scf.if %odd -> i32 {", *gap, "} else {", *square, "}"])

    def test_an_argument_keeps_its_location_when_another_goes(self):
        self.assert_becomes(
            ["%r, %other = scf.while (%i = %x, %j = %y) : (i32, i32) -> (i32, i32) {",
             "  %c = arith.cmpi slt, %i, %j : i32", "  scf.condition(%c) %i, %j : i32, i32",
             "} do {", '^loop(%a: i32 loc("a"), %b: i32 loc("b")):',
             "  %m = arith.muli %a, %b : i32", "  scf.yield %m, %b : i32, i32", "}"],
            ["%r = scf.while (%i = %x) : (i32) -> i32 {",
             "  %c = arith.cmpi slt, %i, %y : i32", "  scf.condition(%c) %i : i32",
             "} do {", '^loop(%a: i32 loc("a")):',
             "  %m = arith.muli %a, %y : i32", "  scf.yield %m : i32", "}"])

    def test_comments_among_arguments_do_not_move_their_names(self):
        loop = " = scf.for %i = %x to %y step %y iter_args("
        self.assert_becomes(
            ["%same, %r" + loop, "  %scale = %x, // fixed", "  %product = %x // grows",
             ") -> (i32, i32) : i32 {", "  %next = arith.muli %product, %scale : i32",
             "  scf.yield %scale, %next : i32, i32", "}"],
            ["// fixed", "%r" + loop, "  %product = %x // grows", ") -> (i32) : i32 {",
             "  %next = arith.muli %product, %x : i32", "  scf.yield %next : i32", "}"])

    def test_a_counter_keeps_its_name_when_another_goes(self):
        def loop(counters, sizes, subscripts):
            return ["%t = tensor.splat %x : tensor<8x8x8xi32>",
                    "%v = tensor.splat %y : tensor<1x1x1xi32>",
                    f"%all = scf.forall ({counters}) in ({sizes}) shared_outs(%o = %t)"
                    " -> tensor<8x8x8xi32> {", "  scf.forall.in_parallel {",
                    f"    tensor.parallel_insert_slice %v into %o[{subscripts}] [1, 1, 1] [1, 1, 1]"
                    " : tensor<1x1x1xi32> into tensor<8x8x8xi32>", "  }", "}",
                    "%r = tensor.extract %all[%n, %n, %n] : tensor<8x8x8xi32>"]
        every = "%batch, %row, %col"
        self.assert_becomes(loop(every, "1, 8, 4", every),
                            loop("%row, %col", "8, 4", "0, %row, %col"))
        self.assert_becomes(loop(every, "8, 1, 4", every),
                            loop("%batch, %col", "8, 4", "%batch, 0, %col"))

    def test_an_argument_keeps_its_name_when_its_initial_value_is_merged(self):
        loop, one = " = scf.for %i = %x to %y step %y iter_args(", " = arith.constant 1 : i32"
        body = ["  %s = arith.addi %sum, %y : i32", "  %p = arith.muli %product, %y : i32"]
        last = "%r = arith.subi %a, %b : i32"
        self.assert_becomes(
            ["%one" + one, "%unit" + one, "%same, %a, %b" + loop
             + "%keep = %one, %sum = %unit, %product = %one) -> (i32, i32, i32) : i32 {", *body,
             "  scf.yield %keep, %s, %p : i32, i32, i32", "}", last],
            ["%one" + one, "%a, %b" + loop + "%sum = %one, %product = %one) -> (i32, i32) : i32 {",
             *body, "  scf.yield %s, %p : i32, i32", "}", last])

    def test_a_counter_of_a_merged_loop_takes_no_other_name(self):
        text = """\
func.func @f(%m: memref<?x?x?xf32>, %v: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%batch, %row) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
    scf.parallel (%col) = (%c0) to (%n) step (%c1) {
      memref.store %v, %m[%batch, %row, %col] : memref<?x?x?xf32>
    }
  }
  return
}
"""
        self.assertRegex(self.canonicalize(text).stdout, r"%m\[%c0, %row, %arg\d\]")

    def test_a_counter_in_doubt_gets_a_new_name(self):
        text = """\
func.func @f(%m: memref<?x?xf32>, %v: f32, %n: index) {
  scf.forall (%batch, %row, %col) in (1, %n, %n) {
    %at = arith.addi %batch, %row : index
    memref.store %v, %m[%at, %col] : memref<?x?xf32>
  }
  return
}
"""
        self.assertRegex(self.canonicalize(text).stdout, r"%m\[%arg\d, %col\]")

    def test_a_body_that_becomes_empty_has_the_line_breaks_of_the_file(self):
        text = self.function(["%odd = arith.trunci %x : i32 to i1", "scf.if %odd {",
                              "  %unused = arith.addi %x, %y : i32", "} else {",
                              "  vector.print %x : i32", "}", "%r = arith.muli %x, %y : i32"])
        fixed = self.canonicalize(text.replace("\n", "\r\n")).stdout
        self.assertNotIn("%unused", fixed)
        self.assertEqual(fixed.count("\n"), fixed.count("\r\n"))

    def test_groups_of_results_that_change_their_order_get_a_new_name(self):
        text = self.function(
            ["%first, %rest:2 = scf.while (%a = %x, %b = %y, %c = %x)"
             " : (i32, i32, i32) -> (i32, i32, i32) {", "  %go = arith.cmpi slt, %a, %b : i32",
             "  scf.condition(%go) %b, %c, %a : i32, i32, i32", "} do {",
             "^body(%d: i32, %e: i32, %f: i32):", "  %g = arith.subi %d, %e : i32",
             "  scf.yield %g, %f, %d : i32, i32, i32", "}",
             "%r = arith.subi %first, %rest#1 : i32"])
        self.assertRegex(self.canonicalize(text).stdout, r"subi (%\d+)#1, \1#0")

    def test_names_follow_when_a_while_loop_passes_values_in_another_order(self):
        def loop(order):
            def listed(*names):
                return ", ".join(names[::order])
            return [listed("%last", "%total") + " = scf.while (%i = %x, %sum = %y)"
                    " : (i32, i32) -> (i32, i32) {", "  %go = arith.cmpi slt, %i, %y : i32",
                    "  scf.condition(%go) " + listed("%i", "%sum") + " : i32, i32", "} do {",
                    "^body(" + listed("%at: i32", "%so_far: i32") + "):",
                    "  %next = arith.addi %at, %x : i32", "  %more = arith.subi %so_far, %at : i32",
                    "  scf.yield %next, %more : i32, i32", "}",
                    "%r = arith.subi %total, %last : i32"]
        self.assert_becomes(loop(-1), loop(1))

    def test_comments_go_along_when_the_op_around_them_goes(self):
        first = ["// First.", "vector.print %x : i32 // x"]
        second = ["// Second.", "vector.print %y : i32 // y"]
        odd, last = "%odd = arith.trunci %x : i32 to i1", "%r = arith.muli %x, %y : i32"

        def branch(condition, lines):
            return [f"scf.if {condition} {{", *("  " + line for line in lines), "}"]
        self.assert_becomes([odd, *branch("%odd", first), *branch("%odd", second), last],
                            [odd, *branch("%odd", first + second), last])
        self.assert_becomes(["%yes = arith.constant true", *branch("%yes", first + second), last],
                            [*first, *second, last])

    def test_a_comment_that_moves_swallows_no_code(self):
        odd, last = "%odd = arith.trunci %x : i32 to i1", "%r = arith.muli %x, %y : i32"
        text = self.function([odd, "scf.if %odd {", "  vector.print %x : i32 // x", "}",
                              "scf.if %odd { vector.print %y : i32 }", last])
        self.assertRegex(self.canonicalize(text).stdout,
                         r"scf.if %odd {\s*vector.print %x : i32 // x\n\s*vector.print %y : i32 }")
