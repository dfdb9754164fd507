"""What the protocol tests share. TENSOR_LSP names the program."""

import os
import pathlib
import tempfile
import unittest

from client import CAPABILITIES, Client, ServerError

PROGRAM = os.environ["TENSOR_LSP"]
CASES = pathlib.Path(__file__).resolve().parent.parent / "cases"


class ServerTest(unittest.TestCase):
    maxDiff = None

    def spawn(self, *flags, cwd=None):
        return self.enterContext(Client([PROGRAM, *flags], cwd))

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
