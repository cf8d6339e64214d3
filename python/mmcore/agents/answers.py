"""What the tools answer. A field that has its default is left out, to keep answers short."""

from typing import Literal

from pydantic import BaseModel, Field

from mmcore.database.finding.entries import Entry
from mmcore.proving.result import Result
from mmcore.proving.sketch_proving import SketchStepReport
from mmcore.proving.steps import StepReport

# The most characters of a formula or a description in an answer, and the most subgoals of a step.
MAX_TEXT = 700
MAX_SUBGOALS = 3


class LineFault(BaseModel):
    line: int
    message: str


class FailedStep(BaseModel):
    """A step that needs its author's help."""

    line: int
    status: Literal["open", "false", "faulty"]
    step: str
    reason: str = ""
    formula: str = Field(default="", description="How it was read, with its assumptions.")
    stuck_at: list[str] = Field(default=[], description="What the most promising attempt lacked.")

    @classmethod
    def of(cls, report: StepReport, offset: int) -> "FailedStep":
        return cls.model_validate(
            {
                "line": report.line - offset,
                "status": report.status,
                "step": cut(report.text) if isinstance(report, SketchStepReport) else "",
                "reason": cut(report.reason or ""),
                "formula": cut(report.formula),
                "stuck_at": [cut(goal) for goal in report.subgoals[:MAX_SUBGOALS]],
            }
        )


class Theorem(BaseModel):
    label: str
    proved: bool = Field(description="The kernel accepted a proof that rests on nothing open.")
    seconds: float
    reason: str = ""
    to_mend: list[FailedStep] = []
    conditional_lines: list[int] = Field(
        default=[], description="They follow once `to_mend` is mended."
    )
    proved_lines: list[int] = []
    rests_on: list[str] = Field(default=[], description="The open theorems that its proof cites.")
    needs_disjoint: list[str] = Field(
        default=[], description="$d pairs that the stored statement lacks."
    )
    note: str = ""
    proof: str = ""

    @classmethod
    def of(cls, result: Result, offset: int) -> "Theorem":
        """`offset` is the number of lines that were put before the caller's text."""
        reports = result.step_reports
        failed = [it for it in reports if it.status not in ("proved", "conditional")]
        theorem = cls(
            label=result.label,
            proved=result.is_proved,
            seconds=round(result.seconds, 1),
            rests_on=list(result.rests_on),
        )
        theorem.to_mend = [FailedStep.of(report, offset) for report in failed]
        if result.is_proved:
            theorem.note = "its proof does without the steps in `to_mend`" if failed else ""
            return theorem
        # A line may hold several steps, and counts as the worst of them.
        mended = {it.line for it in failed}
        conditional = {it.line for it in reports if it.status == "conditional"} - mended
        proved = {it.line for it in reports} - conditional - mended
        theorem.reason = "" if failed else result.reason or ""
        theorem.conditional_lines = sorted(line - offset for line in conditional)
        theorem.proved_lines = sorted(line - offset for line in proved)
        return theorem


class Checked(BaseModel):
    proved: bool = Field(description="Every theorem is proved, and no line has a fault.")
    faults: list[LineFault] = []
    theorems: list[Theorem] = []


class Lemma(BaseModel):
    label: str
    statement: str
    about: str = ""
    other_forms: list[str] = []
    definition: str = Field(default="", description="For notation.")
    most_used: list[str] = Field(default=[], description="For notation.")

    @classmethod
    def of(cls, entry: Entry) -> "Lemma":
        return cls(
            label=entry.label,
            statement=cut(entry.statement),
            about=entry.summary,
            other_forms=list(entry.forms),
            definition=entry.definition or "",
            most_used=list(entry.lemmas),
        )


class Found(BaseModel):
    lemmas: list[Lemma]


class Shown(BaseModel):
    label: str
    kind: Literal["theorem", "open theorem", "axiom", "definition", "notation"]
    statement: str = ""
    sketch: str = Field(default="", description="How a sketch of this theorem starts.")
    description: str = ""
    disjoint: list[str] = Field(default=[], description="Its $d pairs.")
    other_forms: list[str] = []
    definition: str = ""
    most_used: list[str] = []
    is_unsaved: bool = Field(
        default=False, description="Its proof is in the server, not in the file."
    )
    proof: str = ""


class Shortened(BaseModel):
    label: str
    is_shorter: bool
    reason: str = ""
    bytes_before: int | None = None
    bytes_after: int | None = None


class Saved(BaseModel):
    saved: list[str]
    file: str


def cut(text: str) -> str:
    """A formula keeps both its ends, since its claim comes last."""
    if len(text) <= MAX_TEXT:
        return text
    return f"{text[: MAX_TEXT // 3]} [...] {text[-2 * MAX_TEXT // 3 :]}"
