"""The sweep's own comparisons must be able to fail."""

import unittest

from mlir_text import (apply_edits, find_comments, find_losses, find_unknown_statements, normalize,
                       split_chunks)

ONE = '  %{} = "arith.constant"() <{{value = 1 : i32}}> : () -> i32\n'
TWO = ONE.replace("= 1", "= 2")
SUBTRACT = '  %{} = "arith.subi"(%{}, %{}) : (i32, i32) -> i32\n'


class TextTest(unittest.TestCase):
    def test_names_and_constant_order_do_not_count(self):
        self.assertEqual(normalize(ONE.format(0) + TWO.format(1) + SUBTRACT.format(2, 0, 1)),
                         normalize(TWO.format(5) + ONE.format(6) + SUBTRACT.format(7, 6, 5)))

    def test_operands_dead_constants_and_hoisting_count(self):
        both = ONE.format(0) + TWO.format(1)
        text = both + SUBTRACT.format(2, 0, 1)
        for other in (both + SUBTRACT.format(2, 1, 0), text + ONE.format(3), "  " + text):
            self.assertNotEqual(normalize(text), normalize(other))

    def test_a_string_holds_no_comment(self):
        self.assertEqual(find_comments('a "// no" // yes\r\n// yes'), {"// yes": 2})

    def test_only_a_marker_splits(self):
        self.assertEqual(split_chunks("a\n// -----\nb\n// -------\n"), ["a\n", "b\n// -------\n"])

    def test_an_unknown_op_may_change_only_in_its_operands(self):
        def find(text):
            return find_unknown_statements(text, ["my"])

        self.assertEqual(find("%a = my.op %b : i1"), find("  %a = my.op %c#1 : i1"))
        self.assertNotEqual(find("%a = my.op %b : i1"), find("%c = my.op %b : i1"))
        self.assertNotEqual(find("%a = my.op %b : i1"), find("%a = my.op %b : i2"))

    def test_effects_and_sizes_may_not_be_lost(self):
        static = '"linalg.fill"(%0) ({\n  "cf.assert"(%1) : (i1) -> ()\n}) : (memref<4xf32>) -> ()'
        dynamic = static.replace("4x", "?x")
        self.assertEqual(find_losses(dynamic, static), [])
        self.assertEqual(find_losses(static, dynamic), ["a linalg.fill is less static"])
        self.assertEqual(find_losses(static, static.replace("cf.assert", "my.op")),
                         ["a cf.assert went"])

    def test_edits_count_characters(self):
        place = {"start": {"line": 2, "column": 2}, "end": {"line": 3, "column": 1}}
        self.assertEqual(apply_edits("a\r\nöb\nc", [{"range": place, "newText": "x"}]), "a\r\nöxc")
