"""Compares definition and references with mlir-lsp-server's at sampled tokens."""

from sweep import Sweep, sample

POSITIONS_PER_FILE = 60


def places(locations):
    return {(each["uri"], each["range"]["start"]["line"], each["range"]["start"]["character"])
            for each in locations or []}


def classify(method, token, source, ours, theirs):
    """Names the difference, and says whether our answer is at least as good."""
    if ours == theirs:
        return "the same", True
    if ours > theirs:
        return "the same and more", True
    uri = source.path.as_uri()
    missing = theirs - ours
    if token.startswith("@") and method == "definition":
        # The peer lands on the op's name, such as func.func.
        missing = {place for place in missing if place[:2] not in {each[:2] for each in ours}}
        if not missing:
            return "on the symbol's name, not its op's", True
    if method == "definition" and ours and all(place[0] != uri for place in missing):
        return "from a use, without a loc() file that does not exist", True
    return "less", False


def compare(sweep, source, buffer, peer):
    for token in sample([each for each in source.tokens() if len(each[0]) > 1], POSITIONS_PER_FILE):
        at = source.position(token.start() + 1)
        for method in "definition", "references":
            params = {"position": at, "context": {"includeDeclaration": True}}
            theirs = places(peer.request(method, **params))
            ours = places(buffer.request(method, **params))
            if not theirs:
                sweep.counts[f"{method}: only we answer"] += bool(ours)
                continue
            kind, is_good = classify(method, token[0], source, ours, theirs)
            if is_good:
                sweep.counts[f"{method}: {kind}"] += 1
            else:
                sweep.fail(f"{method}: {kind}", source, f"{token[0]} at {at}: "
                           f"{sorted(place[1:] for place in theirs - ours)} missing")


def main():
    sweep = Sweep(__doc__)
    sweep.compare_with_peer(compare)
    sweep.finish()


if __name__ == "__main__":
    main()
