"""At sampled token starts, checks that completion offers all that mlir-lsp-server's does."""

from sweep import Sweep, sample

POSITIONS_PER_FILE = 25
# The peer's stand-ins for a width, and the dialects of MLIR's own tests, which no library has.
NOT_NAMES = {"i<N>", "si<N>", "ui<N>", "", "test", "test_dyn", "test_irdl_to_cpp"}
VARIABLE = 6
# The peer lists these where an op reads its type as an attribute, or could do without one.
NOT_TYPES = {"affine_map", "affine_set", "dense", "dense_resource", "false", "loc", "sparse",
             "true", "unit", "punctuation", "str"}


def strip(label):
    return label.lstrip("%^#!").split("#")[0]


def is_comparable(source, token):
    """Elsewhere the peer completes the token before the cursor, or a name being defined."""
    text, start = source.text, token.start()
    before = text[text.rfind("\n", 0, start):start].strip()
    return (text[start - 1] in " (<[" and before and not before.startswith("^")
            and (token[0][0] in "%^#!" or token[0][0].isalpha())
            and not text.startswith(":", token.end()))


def is_definition(source, buffer, token):
    """The peer offers the names in scope for a new one too, such as a loop's variable."""
    start = source.position(token.start())
    return any(each["range"]["start"] == start and each["uri"] == buffer.uri
               for each in buffer.request("definition", position=start) or [])


def compare(sweep, source, buffer, peer):
    tokens = [token for token in source.tokens() if is_comparable(source, token)]
    for token in sample(tokens, POSITIONS_PER_FILE):
        at = source.position(token.start() + (token[0][0] in "%^#!"))
        if is_definition(source, buffer, token):
            continue
        # Behind a `%` it also lists keywords, which cannot follow one.
        theirs = {strip(item["label"]) for item in peer.request("completion", position=at)["items"]
                  if token[0][0] != "%" or item["kind"] == VARIABLE} - NOT_NAMES
        if not theirs:
            continue
        ours = buffer.request("completion", position=at)
        missing = theirs - {strip(item["label"]) for item in ours["items"]}
        if not missing:
            sweep.counts["the same or more"] += 1
        elif missing <= NOT_TYPES and (token[0][0] == "!"
                                       or source.text.endswith(": ", 0, token.start())):
            sweep.counts["only types where a type must come"] += 1
        elif len(ours["items"]) >= 200 and ours["isIncomplete"]:
            sweep.counts["cut short"] += 1
        else:
            sweep.fail("less", source, f"{token[0]} at {at}: {sorted(missing)[:6]}")


def main():
    sweep = Sweep(__doc__)
    sweep.compare_with_peer(compare)
    sweep.finish()


if __name__ == "__main__":
    main()
