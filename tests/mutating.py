"""Damages a sample word by word, which gets further into a reader than damage to its bytes does."""

import re

_TOKEN = re.compile(rb'"[^"\n]*"|\w+|\s+|.', re.DOTALL)
_ODD = b'0 -1 1000000001 1e999 "" "\\u0000" [] {} [[]] () None True true null _ , . : = \\ 1/0'.split()
_ODD += [b"\xff", b"\x00", "\u202e".encode()]


def mutated(data, random):
    tokens = _TOKEN.findall(data) or [b""]
    for _ in range(random.choice([1, 1, 2, 3])):
        at = random.randrange(len(tokens))
        alike = [token for token in tokens if _kind(token) == _kind(tokens[at])]
        tokens[at] = random.choice([b"", tokens[at] * 2, random.choice(_ODD), *random.choices(alike, k=4)])
    return b"".join(tokens)


def _kind(token):
    return token[:1].isalpha(), token[:1].isdigit(), token[:1].isspace(), token[:1] == b'"'
