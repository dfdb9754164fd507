"""What the protocol tests share. TENSOR_LSP names the program."""

import copy
import functools
import os
import pathlib
import tempfile
import time
import unittest

from client import CAPABILITIES, Client, ServerError

PROGRAM = os.environ["TENSOR_LSP"]
CASES = pathlib.Path(__file__).resolve().parent.parent / "cases"


def take_text(file):
    file.seek(0)
    text = file.read().decode(errors="replace")
    file.seek(0)
    file.truncate()
    return text


class ServerTest(unittest.TestCase):
    maxDiff = None

    def spawn(self, *flags, cwd=None):
        log = self.enterContext(tempfile.TemporaryFile())
        client = self.enterContext(Client([PROGRAM, *flags], cwd, log))
        client.take_log = functools.partial(take_text, log)
        return client

    def start(self, *flags, capabilities=CAPABILITIES, **params):
        """An initialized server, which stops with the test."""
        client = self.spawn(*flags)
        client.initialize(capabilities, **params)
        return client

    def directory(self):
        return pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_error(self, code, client, request_id):
        """Gives the error's message."""
        with self.assertRaises(ServerError) as caught:
            client.result(request_id)
        self.assertEqual(caught.exception.code, code)
        return str(caught.exception)


CAST = """\
func.func @rows(%a: tensor<4xf32>) -> index {
  %c0 = arith.constant 0 : index
  %any = tensor.cast %a : tensor<4xf32> to tensor<?xf32>  // from the importer
  %n = tensor.dim %any, %c0 : tensor<?xf32>
  return %n : index
}
"""


def codes(diagnostics):
    return [each["code"] for each in diagnostics]


def lines_of(diagnostics, code):
    return [each["range"]["start"]["line"] for each in diagnostics if each["code"] == code]


def errors(diagnostics):
    return [each for each in diagnostics if each["severity"] == 1]


def capabilities_with(**paths):
    """The usual ones, and more; a double underscore in a name leads into an object."""
    capabilities = copy.deepcopy(CAPABILITIES)
    for path, value in paths.items():
        *outer, last = path.split("__")
        functools.reduce(lambda at, key: at.setdefault(key, {}), outer, capabilities)[last] = value
    return capabilities


def wait_until(condition):
    deadline = time.monotonic() + Client.timeout
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never came true")
        time.sleep(0.01)
