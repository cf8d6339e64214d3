"""The native core. Internal: the classes in `mmcore` wrap it.

A pair of arrays is the values and offsets of a `Ragged`. Arrays have one dimension.
"""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from mmcore.models.budget import Budget
from mmcore.models.guide import Adapter
from mmcore.support.arrays import Floats, Integers

__all__ = [
    "CLAUSE_PRECEDENTS",
    "CLAUSE_SUMMARY",
    "CLAUSE_TRAITS",
    "LOOK_WIDTH",
    "PRECEDENTS",
    "ROW_UNIT",
    "SPECIAL_TOKENS",
    "SUMMARY",
    "TRAITS",
    "VERSION",
    "WIDTH_STEP",
    "Beams",
    "Cause",
    "Corpus",
    "Database",
    "Decoder",
    "Environment",
    "Finder",
    "Gru",
    "GuidedRun",
    "Job",
    "Library",
    "Network",
    "Notation",
    "Outcome",
    "PlacedFault",
    "Plan",
    "Restrictor",
    "Site",
    "SketchStep",
    "SketchTheorem",
    "SolverRun",
    "StepMemory",
    "StepOutcome",
    "Terms",
    "Vocabulary",
    "Worksheet",
    "available_cores",
    "discouraged_lemmas",
    "disjoint_groups",
    "needed_pairs",
    "proof_lines",
    "unified_diff",
]

_Rows: TypeAlias = tuple[Integers, Integers]
_Pairs: TypeAlias = list[tuple[str, str]]

PRECEDENTS: int
SPECIAL_TOKENS: int
SUMMARY: int
CLAUSE_TRAITS: int
CLAUSE_PRECEDENTS: int
CLAUSE_SUMMARY: int
LOOK_WIDTH: int
ROW_UNIT: float
TRAITS: int
VERSION: str
WIDTH_STEP: int

def available_cores() -> int: ...
def proof_lines(database: Database, label: str, proof: str, indent: int) -> list[str]:
    """The lines of a proof in any form, compressed and laid out as `metamath` saves it."""

def discouraged_lemmas(database: Database, label: str) -> list[str]:
    """The lemmas that a stored proof cites although their usage is discouraged."""

def needed_pairs(database: Database, label: str, proof: str | None) -> tuple[_Pairs, _Pairs] | None:
    """The `$d` pairs that `proof`, or else the stored one, needs: with a dummy, and the rest."""

def disjoint_groups(
    order: list[str], missing: _Pairs, declared: _Pairs, width: int
) -> list[list[str]]:
    """Few groups that declare the `missing` pairs, and no others but `declared` ones."""

def unified_diff(name: str, old: str, new: str) -> str: ...

@final
class Site:
    """Where a statement stands. The offsets of the proof are zero unless it is a theorem."""

    @property
    def file(self) -> int:
        """Its place in `Database.sources`."""

    @property
    def comment_start(self) -> int: ...
    @property
    def label_start(self) -> int: ...
    @property
    def proof_start(self) -> int: ...
    @property
    def proof_end(self) -> int: ...

@final
class PlacedFault:
    @property
    def path(self) -> Path | None: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def message(self) -> str: ...
    @property
    def missing_pair(self) -> tuple[str, str] | None:
        """The `$d` pair whose absence is the fault."""

@final
class Cause:
    """`mmcore.Cause` explains the fields."""

    @property
    def kind(self) -> str: ...
    @property
    def counterexample(self) -> str | None: ...
    @property
    def step(self) -> str | None: ...
    @property
    def conditions(self) -> list[str]: ...
    @property
    def disjoint(self) -> _Pairs: ...
    @property
    def theorems(self) -> list[str]: ...

@final
class Database:
    def __new__(cls, path: str | PathLike[str], threads: int, text: bytes | None = None) -> Self:
        """Read `path`, or `text` as if it stood there."""

    @staticmethod
    def check(path: Path, threads: int, text: bytes) -> tuple[Database | None, list[PlacedFault]]:
        """Reads and verifies `text`. There is no database if it cannot be read."""

    def parse(self) -> None:
        """Does now the parsing that a search needs. Its faults and warnings wait for that."""

    def statement_at(self, byte: int) -> str | None:
        """The last statement of the root file that starts, with its comment, no later."""

    def declaration(self, name: str) -> tuple[int, int, int] | None:
        """The file and the bytes of a symbol's first declaration."""

    def comment(self, label: str) -> str: ...
    def with_theorem(self, path: str | PathLike[str], text: str) -> Database:
        """An overlay with the one theorem that `text` states at its end. Errors name `path`."""

    def number(self, label: str) -> int | None: ...
    def is_symbol(self, name: str) -> bool: ...
    def verifies_below(self, label: str, proof: str | None) -> bool:
        """Whether no wrong proof lies below `proof` and the stored one. `None` asks about all."""

    def why_left_out(self, label: str) -> str | None:
        """The reason, if the grammar cannot use this assertion."""

    def sources(self) -> list[tuple[Path, bytes]]:
        """The root file, then those that it includes."""

    def paths(self) -> list[Path]:
        """Those of the `sources`, without a copy of their text."""

    def path(self, file: int = 0) -> Path:
        """That of the root file, or of another of the `sources`."""

    def text(self, file: int = 0) -> bytes: ...
    def labels(self) -> list[str]: ...
    def theorems(self, open_only: bool) -> list[str]: ...
    def formula(self, label: str) -> str: ...
    def hypotheses(self, label: str, floating: bool) -> list[str]: ...
    def disjoint_groups(self, label: str) -> list[list[str]]:
        """The `$d` statements in force at a statement."""

    def site(self, label: str) -> Site: ...
    def verify(self) -> tuple[int, list[str], list[str]]:
        """The number of proofs, the labels of the incomplete ones, and the errors."""

    def broken_promises(self) -> list[str]:
        """A report for each statement that a theorem depends on against a `$j usage` command."""

    def verify_one(self, label: str) -> bool:
        """Whether a stored proof is complete. Raises if it is wrong."""

    def fault_in_proof(self, label: str) -> PlacedFault | None: ...
    def is_open(self, label: str) -> bool:
        """Whether a stored proof holds a `?`."""

    def check_targets(self, labels: list[str]) -> None:
        """Raise unless the prover can read the database and search for each of these."""

    def axioms(self, label: str, proof: str | None) -> list[str]: ...
    def count_relieved(self, label: str, axiom: str) -> int:
        """How many later theorems depend on `axiom` only through the stored proof of `label`."""

    def proof_size(self, label: str, proof: str | None) -> int | None:
        """The bytes of a compressed proof on one line; `None` for a normal one."""

    def drawback(self, label: str, proof: str) -> str | None:
        """Why `proof` is no better than the stored one, which must be complete."""

    def dependent_pairs(self, label: str) -> _Pairs:
        """Each set variable with a variable that a hypothesis treats as depending on it."""

    def is_protected(self, label: str) -> bool:
        """Whether its comment discourages changing its proof."""

    def formula_swaps(self, max_tokens: int) -> list[tuple[str, str, bool]]:
        """Each short `( A op B )`, with `( B op A )`, and whether `op` is its first connective."""

@final
class Terms:
    def __new__(cls, database: Database) -> Self: ...
    def arities(self) -> Integers: ...
    def is_variable(self, token: int) -> bool: ...
    def rule_keys(self) -> Integers:
        """For each `|-` assertion, a hash of what it says."""

    def parse(self, context: str, text: str) -> Integers: ...
    def spell(self, tokens: Integers) -> str: ...
    def viable(self, contexts: Integers, goals: _Rows) -> tuple[_Rows, _Rows]: ...
    def steps(self, label: str, proof: str | None) -> tuple[Integers, _Rows, _Rows, _Rows]: ...
    def unify(self, a: Integers, b: Integers, variables: Integers) -> _Rows | None: ...
    def apply(self, context: str, label: str, goal: Integers, values: Integers) -> _Rows | None: ...

@final
class Finder:
    """Finds lemmas by their statements. Statements go by their numbers."""

    def __new__(cls, database: Database) -> Self: ...
    def lemmas(self) -> Integers: ...
    def uses(self) -> Integers:
        """By statement: how many stored proofs cite it."""

    def families(self) -> Integers:
        """By statement: the earliest that says the same, in whatever form."""

    def first_mathbox(self) -> int | None: ...
    def syntax(self) -> list[tuple[int, int | None]]:
        """Each syntax axiom, with the first axiom or definition that holds it."""

    def mentioning(self, syntax: int) -> Integers:
        """The lemmas whose conclusion holds a syntax axiom."""

    def usable(self, restrictor: Restrictor, theorem: str | None) -> Integers:
        """The lemmas that a proof of `theorem` may use, or else one of a new theorem at the end."""

    def print(self, label: str) -> list[str]:
        """The hypotheses and then the conclusion of a lemma, in ordinary notation."""

    def matching(self, pattern: str, theorem: str | None) -> tuple[Integers, Floats]:
        """The lemmas that hold a pattern, read with the notation at `theorem`, and their scores."""

    def helping(self, goal: str, theorem: str | None) -> tuple[Integers, Floats]:
        """The same for the lemmas that may help to prove a goal."""

@final
class Worksheet:
    def __new__(cls, database: Database, path: str | PathLike[str], text: str) -> Self: ...
    @property
    def theorem(self) -> str: ...
    @property
    def database(self) -> Database:
        """The one given, or an extension of it that holds the worksheet's new theorem."""

    @staticmethod
    def check(
        database: Database, path: Path, text: str
    ) -> tuple[Worksheet | None, list[tuple[str, int, int, str, bool]], list[PlacedFault]]:
        """Reads what it can. A step has its name, its bytes, its formula and whether it is open."""

    @property
    def predecessor(self) -> str | None:
        """The statement after which a new theorem goes, unless it goes at the end."""

    @property
    def description(self) -> str: ...
    @property
    def faults(self) -> list[str]:
        """A report for each fault that leaves its theorem readable. Any other is raised."""

    @property
    def proof(self) -> str | None:
        """What stands after its `$=`, if the kernel accepts that."""

    def drawback(self, proof: str) -> str | None:
        """Why `proof` is no better than that one."""

    def lemmas_for(
        self, number: int, library: Library, network: Network, restrictor: Restrictor
    ) -> list[str]: ...

@final
class Network:
    def __new__(cls, tensors: dict[str, NDArray[Any]], rule_keys: Integers) -> Self:
        """Takes the parameters of `LemmaPolicy`, each flattened."""

    def with_clauses(self, tensors: dict[str, NDArray[Any]], rule_keys: Integers) -> Network:
        """The same with a policy for the clause view, from the parameters of `ClausePolicy`."""

@type_check_only
class _Decisions(TypedDict):
    """D decisions of one proof, among C columns. Column 0 is using a hypothesis."""

    features: _Rows
    rules: Integers  # [C], indexes `Terms.rule_keys` from column 1 on
    traits: Floats  # [C * TRAITS]
    open: _Rows  # by decision: the columns that apply
    precedents: Integers  # [P * 3]: decision, column, kind
    strengths: Floats  # [P]
    targets: Integers  # [D]
    scores: Floats  # [D * C] as the search computes them, if a network was given

@final
class Library:
    def __new__(
        cls,
        database: Database,
        last: str | None,
        readable: list[str],
        threads: int,
        clauses: bool = False,
        cache: tuple[Path, int] | None = None,
    ) -> Self:
        """Covers the theorems up to `last`, or all, and reads only the proofs of `readable`."""

    def column_keys(self) -> Integers:
        """A key for each kind of move and each clause; empty if there are no clauses."""

    def clause_decisions(
        self,
        proofs: list[tuple[str, str | None]],
        rows: int,
        most: int,
        seed: int,
        network: Network | None = None,
    ) -> dict[str, NDArray[Any]]:
        """The fields of `ClauseDecisions` in `rust/core/src/policy/clauses/examples.rs`."""

    def rows(
        self, proofs: list[tuple[str, str | None]], in_clauses: bool, threads: int
    ) -> list[list[tuple[int, str, str]]]:
        """For each theorem's given or else stored proof: each decision's depth, goal and move."""

    @property
    def has_clauses(self) -> bool: ...
    def with_new_glue(self, label: str) -> str | None:
        """A stored proof after the trip to clauses and back."""

    def covers(self, database: Database, label: str) -> bool: ...
    def decisions(
        self, label: str, rows: int, most: int, seed: int, network: Network | None = None
    ) -> _Decisions: ...
    def critic_examples(
        self, label: str, network: Network, most: int, seed: int
    ) -> dict[str, Floats]:
        """The critic's `inputs`, `log_odds`, `taken`, `weights` and native `costs`, by move."""

    def trace(self, label: str, network: Network) -> list[tuple[int, str, str, float]]:
        """The depth, goal, rule and cost of each decision in a stored proof."""

@final
class StepOutcome:
    """`StepReport` explains the fields."""

    @property
    def name(self) -> str: ...
    @property
    def line(self) -> int: ...
    @property
    def formula(self) -> str: ...
    @property
    def status(self) -> str: ...
    @property
    def reason(self) -> str | None: ...
    @property
    def cause(self) -> Cause | None: ...
    @property
    def open_steps(self) -> list[str]: ...
    @property
    def rests_on(self) -> list[str]: ...
    @property
    def subgoals(self) -> list[str]: ...
    @property
    def lemmas(self) -> list[str]: ...
    @property
    def seconds(self) -> float: ...
    @property
    def was_open(self) -> bool: ...

@final
class StepMemory:
    """The proofs of steps, in memory and in a folder."""

    def __new__(cls, salt: str, folder: Path, max_bytes: int) -> Self: ...

@final
class Outcome:
    @property
    def step_reports(self) -> list[StepOutcome]: ...
    @property
    def label(self) -> str: ...
    @property
    def proof(self) -> str | None: ...
    @property
    def disjoint(self) -> list[tuple[str, str]]: ...
    @property
    def reason(self) -> str | None: ...
    @property
    def cause(self) -> Cause | None: ...
    @property
    def declared(self) -> list[tuple[str, str]]:
        """The `$d` pairs that the proof needs among the theorem's own variables."""

    @property
    def rests_on(self) -> list[str]: ...
    @property
    def unused_hypotheses(self) -> list[str]: ...
    @property
    def settings_digest(self) -> str: ...
    @property
    def subgoals(self) -> list[str]: ...
    @property
    def gaps(self) -> list[str]: ...
    @property
    def worksheet(self) -> str | None: ...
    @property
    def view(self) -> list[tuple[int, str, str, int, float | None, float | None]]:
        """By node: how far back its parent is, its text, state, visits, payoff and prior."""

    @property
    def seconds(self) -> float: ...
    @property
    def passes(self) -> int: ...
    @property
    def expanded(self) -> int: ...
    @property
    def steps(self) -> int: ...
    @property
    def tree_goals(self) -> int: ...
    def after(self, earlier: Outcome) -> Outcome:
        """This outcome, with the costs of an earlier attempt added."""

    def resting_on(self, rests_on: list[str]) -> Outcome: ...
    def needing(self, open_theorems: list[str]) -> Outcome:
        """This failure, with the reason that these theorems would have prevented it."""

@final
class Job:
    """What to do for each theorem."""

    @staticmethod
    def prove() -> Job:
        """Search afresh, and read nothing of the stored proof."""

    @staticmethod
    def complete() -> Job:
        """Fill the gaps of the stored proof, or search afresh if it has none."""

    @staticmethod
    def practise(seed: int) -> Job: ...
    @staticmethod
    def step(worksheet: Worksheet, number: int) -> Job: ...
    @staticmethod
    def shorten() -> Job: ...
    @staticmethod
    def shorten_using(database: Database, label: str) -> Job: ...
    @staticmethod
    def drop_axioms(database: Database, only: str | None) -> Job: ...
    @staticmethod
    def worksheet(worksheet: Worksheet) -> Job: ...
    @property
    def needs_solver(self) -> bool: ...
    @property
    def is_worksheet(self) -> bool: ...

@final
class Restrictor:
    """The lemmas that proofs may use, in a database and in every overlay on it."""

    def __new__(
        cls,
        database: Database,
        house_rules: bool,
        avoid: list[str],
        open_lemmas: bool,
        wrong_lemmas: bool,
        presumes: bool = False,
    ) -> Self: ...
    def with_open_lemmas(self, are_allowed: bool) -> Restrictor: ...
    def after(self, database: Database, label: str, proof: str) -> Restrictor:
        """The same, once the open theorem `label` has this proof."""

    def permits(self, database: Database, label: str, proof: str) -> bool:
        """Whether a search under these restrictions could have found this proof."""

    def rests_on(self, database: Database, label: str, proof: str) -> list[str]: ...

@final
class Plan:
    def __new__(
        cls,
        database: Database,
        job: Job,
        restrictor: Restrictor,
        *,
        budget: Budget,
        keeps_views: bool = False,
        tidies: bool = False,
    ) -> Self: ...
    def remembering(self, memory: StepMemory) -> Plan: ...

@final
class SolverRun:
    def __new__(
        cls,
        library: Library,
        network: Network,
        labels: list[str],
        plan: Plan,
        reranking: tuple[Callable[..., Floats], int, int] | None = None,
    ) -> Self:
        """`reranking` is a function for batches of goals, their greatest depth, and a breadth."""

    def poll(self) -> list[Outcome] | None:
        """Wait briefly for searches to end; `None` when all have."""

    def stop(self) -> list[Outcome]:
        """Abandon the searches in progress, and return the ended ones not yet polled."""

# A state's number, and the place of one of its goals.
_Target: TypeAlias = tuple[int, int]
# A state's number and how many goals it has, or why a move cannot be made.
_Reply: TypeAlias = tuple[int, int] | str

@final
class Environment:
    """The states of one theorem. The first has the number zero, and one goal."""

    def __new__(cls, library: Library, network: Network, label: str, plan: Plan) -> Self: ...
    def goals(self, state: int) -> list[str]: ...
    def moves(self, at: _Target) -> list[tuple[str, float]]: ...
    def corrected(self, at: _Target, cost: float) -> float:
        """The cost of a move whose first subgoal is `at`, once the critic has seen that goal."""

    def statement(self, name: str) -> str | None:
        """What the lemma, clause or hypothesis of this name says."""

    def apply(self, at: _Target, name: str) -> _Reply: ...
    def refine(self, at: _Target, formula: str) -> _Reply: ...
    def have(self, at: _Target, formula: str) -> _Reply: ...
    def tactic(self, at: _Target) -> _Reply: ...
    def prove(self, at: _Target, seconds: float | None, passes: int | None) -> _Reply: ...
    def finish(self, state: int) -> Outcome: ...

@final
class GuidedRun:
    def __new__(
        cls,
        database: Database,
        guide: Adapter | None,
        labels: list[str],
        plan: Plan,
        batch: int,
    ) -> Self: ...
    def poll(self) -> list[Outcome] | None: ...
    def stop(self) -> list[Outcome]: ...

# Tokens, features and offsets.
_Sequences: TypeAlias = tuple[Integers, Floats, Integers]
# Contexts, bodies, and each body's context.
_Inputs: TypeAlias = tuple[_Sequences, _Sequences, Integers]
# The theorems being proved, the lemmas, and what is known of their substitutions.
_Applications: TypeAlias = tuple[Integers, Integers, _Rows]

@final
class Vocabulary:
    """Holophrasm's tokens. Given a seed, a method renames variables at random."""

    def __new__(cls, database: Database, keys: Integers) -> Self: ...
    @staticmethod
    def keys(database: Database) -> Integers:
        """What each token after the special ones stands for, in a new model."""

    def lemmas(self) -> Integers:
        """The numbers of the `|-` assertions."""

    def statements(self, lemmas: Integers, seed: int | None) -> _Inputs: ...
    def goals(self, theorems: Integers, goals: _Rows, seed: int | None) -> _Inputs: ...
    def targets(
        self, applications: _Applications, values: _Rows, seed: int, shuffles: bool
    ) -> tuple[_Inputs, _Sequences, Integers]:
        """For one variable of each application: the prompt, what the decoder reads, the answer."""

    def beams(self, applications: _Applications, width: int, seed: int | None) -> Beams: ...

@final
class Beams:
    def next_round(self) -> _Inputs | None:
        """The prompts for one more variable of each application."""

    def frontier(self) -> tuple[Integers, Integers, _Sequences, NDArray[np.bool_]] | None:
        """By unfinished value: its prompt, its previous row, its last token, and the mask."""

    def advance(self, probabilities: Floats) -> None: ...
    def decode(
        self, decoder: Decoder, memory: tuple[Floats, Integers, Integers], first: Floats
    ) -> None:
        """Answer every frontier of this round. `first` is the state by prompt and layer."""

    def proposals(self) -> tuple[Integers, Floats, _Rows]: ...

@final
class Gru:
    """A copy of a trained `torch.nn.GRU` of one layer. A dense layer is its weights and bias."""

    def __new__(
        cls,
        input: list[Floats],
        feature_weights: Floats,
        recurrent: Floats,
        recurrent_bias: Floats,
        reverse: bool,
    ) -> Self: ...
    def run(
        self, vectors: Floats, rows: Integers, features: Floats, offsets: Integers, initial: Floats
    ) -> Floats:
        """The state at each position."""

@final
class Decoder:
    """A copy of a generative network's decoder."""

    def __new__(
        cls,
        embeddings: Floats,
        layers: list[Gru],
        query: list[Floats],
        combine: list[Floats],
        output: list[Floats],
        gate: list[Floats] | None,
    ) -> Self: ...

@type_check_only
class _Facts(TypedDict):
    theorems: Integers
    lemmas: Integers
    context_sizes: Integers
    goal_sizes: Integers
    premises_sizes: Integers
    values_sizes: Integers
    repeats: NDArray[np.float64]  # in the fully expanded tree
    are_last: NDArray[np.bool_]  # whether all premises are hypotheses

@final
class Corpus:
    """The distinct steps of stored proofs that apply a lemma."""

    def __new__(cls, database: Database, labels: list[str]) -> Self: ...
    def facts(self) -> _Facts: ...
    def goals(self, steps: Integers) -> _Rows: ...
    def premises(self, steps: Integers) -> tuple[Integers, _Rows]:
        """Those that each step is the first in its proof to cite, with their theorems."""

    def values(self, steps: Integers) -> _Rows:
        """Those of each step's unconstrained variables."""

    def viable(self, steps: Integers) -> _Rows: ...
    def constrained(self, steps: Integers, lemmas: Integers) -> _Rows: ...
    def wrong_subgoals(
        self, steps: Integers, lemmas: Integers, values: _Rows
    ) -> tuple[Integers, _Rows]:
        """The subgoals of these applications that their proofs lack, with their theorems."""

@final
class Notation:
    """A database's ordinary notation: that of the theorem `label`, or else of the end."""

    def __new__(cls, database: Database) -> Self: ...
    def read(
        self, texts: list[str], label: str | None = None, wildcards: bool = False
    ) -> list[str]:
        """Formulas in the database's spelling. With `wildcards`, `_` stands for anything."""
    def print(self, formulas: list[str], label: str | None = None) -> list[str]: ...
    def split(self, formulas: list[str], label: str | None = None) -> list[tuple[list[str], str]]:
        """For each formula, the conjuncts of its antecedent and its consequent, as printed."""
    def read_sketch(
        self, path: PathLike[str] | str, text: str
    ) -> tuple[list[SketchTheorem], list[tuple[int, int, int, str, str]]]:
        """A fault is its first byte, its end, its line, its message and its whole report."""

@final
class SketchTheorem:
    @property
    def label(self) -> str: ...
    @property
    def span(self) -> tuple[int, int]: ...
    @property
    def description(self) -> str: ...
    @property
    def after(self) -> str | None:
        """What its own `after` names."""
    @property
    def disjoint(self) -> list[list[str]]: ...
    def steps(self) -> list[SketchStep]:
        """Those of its worksheet, with `qed` last. There are none if its statement has a fault."""
    def worksheet(self, after: str | None = None, with_hints: bool = True) -> str: ...

@final
class SketchStep:
    @property
    def name(self) -> str: ...
    @property
    def kind(self) -> str:
        """One of hypothesis, have, ends, exists, induction, show and glue."""
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def line(self) -> int: ...
    @property
    def text(self) -> str:
        """In ordinary notation, without its antecedent. Glue has none."""
    @property
    def formula(self) -> str: ...
    @property
    def premises(self) -> list[int]: ...
    @property
    def lemma(self) -> str | None:
        """The lemma that gives it from its `premises`, if it needs no search."""
    @property
    def hints(self) -> list[str]: ...
