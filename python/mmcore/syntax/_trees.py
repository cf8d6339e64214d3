"""Binary parse trees of sentences and formulas, for the networks that read them.

A tree is a list of joins, from the leaves up. A join names two neighbouring constituents by the
places of their first words, and the joined one goes by the place of the left.
"""

import re
from collections.abc import Collection
from functools import lru_cache

from mmcore.syntax._corpus import ASK, DECLARE, Words
from mmcore.syntax._english import PARTS_OF_SPEECH

Tree = list[tuple[int, int]]

_LETTERS = {"Det": "D", "N": "N", "Vi": "I", "Vt": "T", "Prep": "P", "Rel": "R", "Aux": "A"}
# Each rule rewrites a run of constituents as one, and applies for as long as it can before the
# next. X is a noun phrase, and M its modifier. What no rule joins is joined from the right.
_ENGLISH = (("DN", "X"), ("PX|R(?:AI|ATX|XAT)", "M"), ("XM", "X"), ("^.{2,}(?=..$)", "S"))
# Here c is a connective, and w anything else. A bracket's operands are joined before it is.
_FORMULAS = ((r"w{2,}(?=[c)])|\((?:wc)*w\)", "w"), ("^.{2,}(?=.$)", "S"))


def parse(words: Words, connectives: Collection[str]) -> Tree:
    """The tree of a sentence or a formula with its task token. Any words have one."""
    if words[-1] in (DECLARE, ASK):
        letters = (_LETTERS.get(PARTS_OF_SPEECH.get(word, ""), "w") for word in words)
        return _reduce("".join(letters), _ENGLISH)

    def letter(word: str) -> str:
        if word in ("(", ")"):
            return word
        return "c" if word in connectives else "w"

    letters = (letter(word) for word in words)
    return _reduce("".join(letters), _FORMULAS)


@lru_cache(1 << 16)
def _reduce(letters: str, rules: tuple[tuple[str, str], ...]) -> Tree:
    places = list(range(len(letters)))
    tree = Tree()
    for pattern, result in (*rules, (".{2,}", "S")):
        while match := re.search(pattern, letters):
            start, end = match.span()
            tree += [(places[at - 1], places[at]) for at in range(end - 1, start, -1)]
            del places[start + 1 : end]
            letters = letters[:start] + result + letters[end:]
    return tree
