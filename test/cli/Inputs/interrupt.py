"""Kills `check --fix` at random moments, and denies it disk space.

Usage: interrupt.py OLD NEW [ROUNDS], in an empty directory.
"""

import os
import pathlib
import random
import resource
import signal
import subprocess
import sys
import time

COMMAND = ["tensor-lsp", "check", "--fix"]
old, new = (pathlib.Path(name).read_bytes() for name in sys.argv[1:3])
rounds = int(sys.argv[3]) if len(sys.argv) > 3 else 10
chance = random.Random(1)
# The largest are fixed first, so the files change in about this order.
paddings = {
    pathlib.Path(f"{index}.mlir"): b"// padding\n" * 500 * (40 - index) for index in range(40)
}


def reset():
    for path in pathlib.Path().iterdir():
        path.unlink()
    for path, padding in paddings.items():
        path.write_bytes(old + padding)


def count_fixed(allow_temporaries):
    others = set(pathlib.Path().iterdir()) - set(paddings)
    assert all(allow_temporaries and path.name.startswith(".") for path in others), others
    for path, padding in paddings.items():
        assert path.read_bytes() in (old + padding, new + padding), f"{path} is damaged"
    return sum(path.read_bytes().startswith(new) for path in paddings)


def kill_once():
    """Tells whether the signal came in the middle of the run."""
    reset()
    watched = chance.choice(list(paddings)[:30])
    number = chance.choice([signal.SIGKILL, signal.SIGTERM])
    size = watched.stat().st_size
    process = subprocess.Popen(COMMAND, stdout=subprocess.DEVNULL, start_new_session=True)
    while watched.stat().st_size == size:
        assert process.poll() is None or watched.stat().st_size != size
        time.sleep(0.001)
    time.sleep(chance.uniform(0, 0.003))
    if process.poll() is None:
        os.killpg(process.pid, number)
    process.wait()
    return count_fixed(allow_temporaries=number == signal.SIGKILL) < len(paddings)


def run_out_of_space():
    reset()
    limit = chance.randrange(10_000, 200_000)
    result = subprocess.run(
        COMMAND, capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    fitting = sum(len(new + padding) <= limit for padding in paddings.values())
    assert result.returncode == 2, result
    assert count_fixed(allow_temporaries=False) == fitting
    assert result.stderr.count("was left as it is") == len(paddings) - fitting


interrupted = attempts = 0
while interrupted < rounds:
    attempts += 1
    assert attempts <= 50 * rounds, "no signal arrives in time"
    interrupted += kill_once()
for _ in range(rounds // 3):
    run_out_of_space()
