"""Packs the portable tree as a wheel, in the current directory.

Usage: pack_wheel.py TREE VERSION
"""

import base64
import csv
import hashlib
import io
import pathlib
import platform
import stat
import sys
import zipfile

# The libraries keep out of the environment's own lib/. Each looks for the others in ../lib.
PLACES = {"bin": "scripts", "lib": "data/lib/tensor-lsp/lib", "share": "data/share"}


def get_tag() -> str:
    """All in the tree was linked on this machine, so it needs a glibc as new as this one."""
    libc, version = platform.libc_ver()
    system = "manylinux_" + "_".join(version.split(".")[:2]) if libc == "glibc" else "linux"
    return f"py3-none-{system}_{platform.machine()}"


def pack(tree: pathlib.Path, version: str) -> None:
    name, tag = f"tensor_lsp-{version}", get_tag()
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(f"{name}-{tag}.whl", "w") as wheel:
        def add(path: str, data: bytes, mode: int = 0o644) -> None:
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | mode) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
            rows.writerow([path, "sha256=" + digest.decode(), len(data)])

        for file in sorted(filter(pathlib.Path.is_file, tree.rglob("*"))):
            top, *rest = file.relative_to(tree).parts
            add("/".join([f"{name}.data", PLACES[top], *rest]), file.read_bytes(),
                0o755 if top == "bin" else 0o644)
        add(f"{name}.dist-info/METADATA",
            f"Metadata-Version: 2.1\nName: tensor-lsp\nVersion: {version}\n"
            "Summary: A language server and linter for MLIR tensor IR\n"
            "License: Apache-2.0 WITH LLVM-exception\n".encode())
        add(f"{name}.dist-info/WHEEL",
            f"Wheel-Version: 1.0\nGenerator: tensor-lsp\nRoot-Is-Purelib: false\n"
            f"Tag: {tag}\n".encode())
        rows.writerow([f"{name}.dist-info/RECORD", "", ""])
        add(f"{name}.dist-info/RECORD", record.getvalue().encode())


if __name__ == "__main__":
    pack(pathlib.Path(sys.argv[1]), sys.argv[2])
