"""The proofs that stand in a database's text, and what they rest on."""

import re
from functools import cached_property

from mmcore import _core
from mmcore.database.statements import COMMENT
from mmcore.errors import DatabaseError

_LABEL = re.compile(r"[-.\w]+")


class StoredProofs:
    """Answers for one reading of a database, which the saving code compares with another."""

    def __init__(self, database: _core.Database) -> None:
        self.database = database
        self._texts = [text for _, text in database.sources()]
        self._unproved: dict[str, str | None] = {}

    @cached_property
    def labels(self) -> set[str]:
        return set(self.database.labels())

    def text(self, label: str) -> str:
        """A statement's proof, without comments. It is empty unless the statement is a theorem."""
        site = self.database.site(label)
        proof = self._texts[site.file][site.proof_start : site.proof_end].decode()
        return " ".join(COMMENT.sub(" ", proof).split())

    def statement(self, label: str) -> list[str]:
        """The formulas of a theorem's hypotheses and conclusion."""
        hypotheses = self.database.hypotheses(label, floating=False)
        return [self.database.formula(part) for part in [*hypotheses, label]]

    def is_complete(self, label: str) -> bool:
        """Whether the kernel accepts a theorem's own proof, and that holds no `?`."""
        try:
            return "?" not in self.text(label) and self.database.verify_one(label)
        except DatabaseError:
            return False

    def unproved_lemma(self, proof: str) -> str | None:
        """A theorem with an open or wrong proof that `proof` rests on, directly or not."""
        cited = self._lemmas(proof)
        # A lemma is met twice: first to check it and add its own lemmas, then to sum those up.
        pending: list[tuple[str, list[str] | None]] = [(label, None) for label in cited]
        while pending:
            label, lemmas = pending.pop()
            if lemmas is not None:
                self._unproved[label] = self._first_unproved(lemmas)
            elif label not in self._unproved:
                text = self.text(label)
                self._unproved[label] = label if text and not self.is_complete(label) else None
                if text and self._unproved[label] is None:
                    lemmas = self._lemmas(text)
                    pending += [(label, lemmas), *((lemma, None) for lemma in lemmas)]
        return self._first_unproved(cited)

    def _first_unproved(self, lemmas: list[str]) -> str | None:
        return next(filter(None, map(self._unproved.get, lemmas)), None)

    def _lemmas(self, proof: str) -> list[str]:
        """The labels that a proof cites. A compressed one lists them before its `)`."""
        words = dict.fromkeys(_LABEL.findall(proof.partition(")")[0]))
        return [word for word in words if word in self.labels]


def same_proof(a: str, b: str) -> bool:
    """Whether two proofs differ only in layout, which may part a compressed one's letters."""
    return "".join(a.split()) == "".join(b.split())
