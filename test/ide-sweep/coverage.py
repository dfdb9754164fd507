"""Counts the casts with a hover, and the files of unknown dialects without an error.

The corpus has a MANIFEST.tsv whose `status` column says `foreign-dialect` for such files.
"""

import csv

from sweep import Sweep, errors_in

MIN_HOVERED, MIN_CLEAN = 0.97, 0.90


def find_casts(source):
    """The position of each cast's result, or else of its name."""
    tokens = source.tokens()
    return [source.position((tokens[at - 2] if tokens[at - 1][0] == "=" else token).start() + 1)
            for at, token in enumerate(tokens)
            if token[0].strip('"') in ("tensor.cast", "memref.cast")
            and not (token[0].startswith('"') and tokens[at + 1][0] != "(")]


def measure(sweep, server, buffer, diagnostics, casts, is_foreign):
    errors = errors_in(diagnostics)
    sweep.counts[f"foreign files without an error: {server}"] += is_foreign and not errors
    for at in casts:
        hover = buffer.request("hover", position=at)
        has_type = bool(hover) and "is not known" not in hover["contents"]["value"]
        sweep.counts[f"casts with a hover: {server}"] += has_type


def main():
    sweep = Sweep(__doc__)
    corpus = sweep.options.corpus.resolve()
    with open(corpus / "MANIFEST.tsv", newline="") as manifest:
        foreign = {corpus / row["local_path"]
                   for row in csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE)
                   if row["status"] == "foreign-dialect"}
    counts = sweep.counts
    for source in sweep.sources():
        casts, is_foreign = find_casts(source), source.path in foreign
        counts["casts"] += len(casts)
        counts["foreign files"] += is_foreign
        if not casts and not is_foreign:
            continue
        with sweep.open(source) as buffer:
            diagnostics = buffer.published()
            measure(sweep, "tensor-lsp", buffer, diagnostics, casts, is_foreign)
        if is_foreign and (errors := errors_in(diagnostics)):
            print(f"{source.path}:{errors[0]['range']['start']['line'] + 1}: "
                  f"{errors[0]['message'][:150]} ({len(errors)} in all)")
        try:
            with sweep.open_in_peer(source) as (buffer, diagnostics):
                measure(sweep, "mlir-lsp-server", buffer, diagnostics, casts, is_foreign)
        except (EOFError, BrokenPipeError):
            counts["files on which mlir-lsp-server died"] += 1
    sweep.failures += counts["casts with a hover: tensor-lsp"] < MIN_HOVERED * counts["casts"]
    sweep.failures += (counts["foreign files without an error: tensor-lsp"]
                       < MIN_CLEAN * counts["foreign files"])
    sweep.finish()


if __name__ == "__main__":
    main()
