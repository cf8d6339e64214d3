"""The theorem of a finished worksheet, in the form that is written into a database."""

from mmcore import _core
from mmcore.database.database import Database
from mmcore.database.disjoint import declared_pairs, own_variables
from mmcore.database.proofs import NewProof, NewTheorem, Restated


def theorem_of(
    database: Database, worksheet: _core.Worksheet, outcome: _core.Outcome
) -> NewProof | None:
    """A new theorem is described by the worksheet's first comment."""
    label = outcome.label
    proof = outcome.proof
    overlay = worksheet.database
    if proof is None:
        return None
    if database._core.number(label) is not None:
        return Restated(label, proof, (*outcome.disjoint, *outcome.declared))
    # The pairs among its own variables are part of what its author states, used or not.
    own = own_variables(overlay, label)
    stated = sorted(
        (min(pair), max(pair)) for pair in declared_pairs(overlay, label) if pair <= own
    )
    hypotheses = overlay.hypotheses(label, floating=False)
    return NewTheorem(
        label=label,
        proof=proof,
        disjoint=(*stated, *outcome.disjoint),
        formula=overlay.formula(label),
        hypotheses=tuple((each, overlay.formula(each)) for each in hypotheses),
        description=worksheet.description,
        after=worksheet.predecessor,
    )
