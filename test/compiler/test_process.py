"""Trust, limits and batches, with mlir-opt behind a script that misbehaves on cue."""

import pathlib
import subprocess

from compilers import MLIR_OPT, CompilerTest
from harness import CAST, PROGRAM, wait_until

GOOD = "func.func private @good()\n"
BAD = "func.func @bad(%n: i32) -> i64 {\n  return %n : i32\n}\n"
CURSED = "func.func private @cursed()\n"


def chunks(*texts):
    return "// -----\n".join(texts)


def on_curse(command):
    return f'case "$text" in *cursed*) {command};; esac'


class Trust(CompilerTest):
    def test_the_compiler_of_a_repository_runs_only_with_trust(self):
        self.configure("./" + self.wrap().name, "--allow-unregistered-dialect")
        self.write("a.mlir", BAD)
        self.assertIn("which was not run; pass --trust-plugins", self.run_tool("check").stderr)
        self.assertEqual(self.check()[0][0], "invalid-ir")
        self.assertEqual(self.runs(), [])
        self.assertEqual(self.check("--trust-plugins")[0][:2], ("compiler-error", 2))
        self.assertTrue(self.runs()[0].startswith("--allow-unregistered-dialect "))

    def test_no_shell_reads_its_words(self):
        self.configure(self.wrap(), "$(touch made)", "; touch made")
        self.run_tool("check", "--trust-plugins", "-", text=GOOD)
        self.assertIn("$(touch made) ; touch made", self.runs()[0])
        self.assertFalse((self.root / "made").exists())

    def test_verdicts_take_no_flag_of_a_run_line(self):
        text = '// RUN: my-opt --allow-unregistered-dialect %s\n"my.op"() : () -> ()\n'
        found = self.check("--trust-plugins", "--compiler", self.wrap(), "-", text=text)
        self.assertEqual([each[:2] for each in found], [("compiler-error", 2)])


class Failures(CompilerTest):
    def test_one_that_does_not_work_gets_one_message(self):
        for name in "ab":
            self.write(name + ".mlir", BAD)
        for program, cause in (("no-such-opt", "is not on PATH"),
                               ("./no-such-opt", "cannot be started: No such file"),
                               ("true", "prints no MLIR"),
                               (self.wrap("echo no libMLIR >&2; exit 127"), "127.*no libMLIR")):
            with self.subTest(program):
                run = self.run_tool("check", "--compiler", program)
                self.assertRegex(run.stderr, rf"\A[^\n]*{cause}[^\n]*going on without it\n\Z")
                self.assertEqual(run.stdout.count("error[invalid-ir]"), 2)

    def test_a_death_is_a_finding_on_its_chunk_alone(self):
        limits = {"compilerMilliseconds": 3000, "printedMegabytes": 1}
        for command, cause in (("kill -SEGV $$", r"crashed \(SIGSEGV\)"),
                               ("sleep 600", "ran past its limit of 3.0 s"),
                               ("exec yes", "printed more than its limit of 1 MB")):
            with self.subTest(command):
                # The time limit is for this one case, as a loaded machine may pass it.
                self.configure(self.wrap(on_curse(command)), limits=limits if "sleep" in command
                               else {"printedMegabytes": 1})
                found = self.check("--trust-plugins", "-", text=chunks(GOOD, CURSED, BAD, GOOD))
                self.assertEqual([each[:2] for each in found],
                                 [("compiler-error", 3), ("compiler-error", 6)])
                self.assertRegex(found[0][2], "my-opt " + cause)

    def test_it_has_a_limit_on_memory(self):
        self.configure(self.wrap("ulimit -d >> memory"), limits={"memoryMegabytes": 700})
        self.check("--trust-plugins", "-", text=GOOD)
        self.assertEqual(int((self.root / "memory").read_text()) // 1024, 700)

    def test_it_dies_with_us_and_so_do_its_children(self):
        program = self.wrap("sleep 600 & echo $! > pid.new; mv pid.new pid; wait")
        with subprocess.Popen([PROGRAM, "check", "--compiler", program, self.write("a.mlir", GOOD)],
                              cwd=self.root) as process:
            wait_until((self.root / "pid").exists)
            status = pathlib.Path("/proc", (self.root / "pid").read_text().strip(), "cmdline")
            process.kill()

        def is_gone():
            try:
                return not status.read_bytes()
            except OSError:
                return True

        wait_until(is_gone)


class Verdicts(CompilerTest):
    def test_one_run_serves_many_files(self):
        for number in range(20):
            self.write(f"{number:02}.mlir", chunks(GOOD, BAD if number == 7 else GOOD))
        run = self.run_tool("check", "--output-format=concise", "--compiler", self.wrap())
        self.assertRegex(run.stdout, r"\A07.mlir:4:3: error\[compiler-error\]: type of return")
        self.assertEqual(len(self.runs()), 1)

    def test_errors_are_placed_in_files_as_people_save_them(self):
        located = BAD.replace(": i32\n", ': i32 loc("model.py":90:1)\n')
        for text, line in (("\ufeff" + BAD.replace("\n", "\r\n"), 2), (located, 2),
                           ("// RUN: x\n// ------ a banner\n" + BAD, 4),
                           ("func.func private @f() loc(#gone)\n", 1)):
            with self.subTest(text):
                found = self.check("--compiler", MLIR_OPT, "-", text=text)
                self.assertEqual([each[:2] for each in found], [("compiler-error", line)])

    def test_a_source_line_that_is_not_ascii_is_no_part_of_the_message(self):
        for comment in ("\tgröße", "größe: error: none", "é expected-error {{other words}}"):
            text = BAD.replace(": i32\n", f": i32 // {comment}\n").replace("\n", "\r\n")
            self.assertEqual(*(self.check("--compiler", MLIR_OPT, "--select=compiler-error", "-",
                                          text=each) for each in (text, BAD)))

    def test_a_message_keeps_the_constant_that_it_quotes(self):
        text = '"builtin.module"() <{sym_name = dense<[1, 2]> : tensor<2xi8>}> ({}) : () -> ()\n'
        found = self.check("--compiler", MLIR_OPT, "--select=compiler-error", "-", text=text)
        self.assertIn("dense<[1, 2]>", found[0][2])

    def test_an_expected_error_is_none(self):
        expecting = BAD.replace("  return", "  // expected-error@+1 {{%s}}\n  return")
        for pattern, rules in (("type of return", []), ("other words", ["compiler-error"])):
            found = self.check("--compiler", MLIR_OPT, "--select=compiler-error", "-",
                               text=expecting.replace("%s", pattern))
            self.assertEqual([each[0] for each in found], rules)

    def test_no_fix_of_ours_is_made_unless_it_accepts_the_result(self):
        picky = self.wrap('case "$text" in *tensor.cast*|module*) ;; '
                          '*) echo "<stdin>:1:1: error: it needs a cast" >&2; exit 1;; esac')
        path = self.write("a.mlir", CAST)
        run = self.run_tool("check", "--fix", "--compiler", picky)
        self.assertIn("my-opt rejects the result: it needs a cast", run.stderr)
        self.assertEqual(path.read_text(), CAST)
        self.run_tool("check", "--fix", "--compiler", MLIR_OPT)
        self.assertNotIn("tensor.cast", path.read_text())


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
    // Always taken.
    // never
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


class WithoutOne(CompilerTest):
    def test_errors_of_another_version_name_the_setting_and_are_grouped(self):
        old = ("  %%r%d = tosa.reshape %%x {new_shape = array<i64: 4>}"
               " : (tensor<2x2xf32>) -> tensor<4xf32>\n")
        text = ("func.func @f(%x: tensor<2x2xf32>) {\n" + "".join(old % n for n in range(12))
                + "  return\n}\n" + BAD)
        run = self.run_tool("check", "--output-format=concise", "-", text=text)
        lines = run.stdout.splitlines()
        self.assertRegex(lines[0], r"other than 22.1.*'compiler'.*11 more times, up to line 13\)$")
        self.assertRegex(lines[1], ":17:3: error.*@bad returns i64$")
        self.assertIn("13 errors", lines[2])
        self.assertEqual(len(self.check("-", text=text)), 13)
