"""Runs clang-tidy on the given files, but for those that passed with the same content."""

import hashlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tensor-lsp" / "tidy"
TIDY = "clang-tidy-22"


def collect_includes(path: Path, found: set[Path]) -> set[Path]:
    """The file and all of the project's own headers that it includes."""
    if path not in found:
        found.add(path)
        for name in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
            for base in (ROOT, path.parent):
                if (base / name).is_file():
                    collect_includes((base / name).resolve(), found)
    return found


def check(path: Path, setup: bytes) -> bool:
    digest = hashlib.sha256(setup)
    for included in sorted(collect_includes(path, set())):
        digest.update(included.read_bytes())
    stamp = CACHE / digest.hexdigest()
    if not stamp.exists():
        run = subprocess.run([TIDY, "--quiet", "-p", ROOT / "build", path],
                             capture_output=True, text=True)
        if run.returncode:
            print(run.stdout or run.stderr, flush=True)
            return False
        stamp.touch()
    return True


def main() -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    setup = subprocess.check_output([TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda name: check(ROOT / name, setup), sys.argv[1:]))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} files are clean")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
