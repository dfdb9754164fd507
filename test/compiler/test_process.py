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
