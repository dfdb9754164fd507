"""The command line, through the real binary.

Each test starts in an empty directory of its own that holds the `#--- name`
parts of the test's file. `exits N COMMAND...` checks an exit code.
"""

import os
import sys

import lit.formats

config, params = globals()["config"], globals()["lit_config"].params
here = os.path.dirname(__file__)
build = params["build"]

config.name = "cli"
config.suffixes = [".test"]
config.excludes = ["Inputs"]
config.test_source_root = here
config.test_exec_root = os.path.join(build, "test", "cli")
config.test_format = lit.formats.ShTest(
    execute_external=True,
    preamble_commands=[
        "rm -rf %t",
        "if grep -q '^#--- ' %s; then split-file %s %t; fi",
        "mkdir -p %t && cd %t",
    ],
)

config.environment["PATH"] = os.pathsep.join([
    os.path.join(build, "bin"),
    os.path.join(here, "Inputs"),
    params["llvm_tools"],
    config.environment["PATH"],
])
config.environment["CMAKE_GENERATOR"] = params["generator"]
config.environment.pop("NO_COLOR", None)
config.environment["TERM"] = "xterm"

config.substitutions += [
    ("%{build}", build),
    ("%{cases}", os.path.join(here, "..", "cases")),
    ("%{cmake}", params["cmake"]),
    ("%{cxx}", params["cxx"]),
    ("%{foldable}", os.path.join(here, "Inputs", "foldable.mlir")),
    ("%{fixed}", os.path.join(here, "Inputs", "fixed.mlir")),
    ("%{python}", sys.executable),
    ("%{source}", os.path.join(here, "..", "..")),
]

if params["linked_in"] == "1":
    config.available_features.add("linked-in")
if params.get("packages") == "1":
    config.available_features.add("packages")
