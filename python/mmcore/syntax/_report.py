"""A sweep's report: a page of tables, the figures, and every score as CSV."""

import csv
import io
import os
from pathlib import Path

from mmcore.support.files import make_folder, write_atomically
from mmcore.syntax import _figures as figures
from mmcore.syntax import _tables as tables
from mmcore.syntax._folder import Folder
from mmcore.syntax._results import Results


def report(folder: str | os.PathLike[str], out: str | os.PathLike[str] | None = None) -> Path:
    """Report on the finished networks in `folder`, and return the path of the page.

    The files go to `out`, by default `folder`/report.
    """
    store = Folder(Path(folder))
    settings = store.settings()
    results = Results(store.scores())
    questions, formulas = results.having("first_word"), results.having("first_symbol")

    files = {"scores.csv": _csv(results)}
    sections = [tables.heading(settings, results)]
    if questions.conditions:
        files["figure2.png"] = figures.accuracies(
            questions, "first_word", "First word is the main auxiliary"
        )
        files["figure3.png"] = figures.probes(questions)
        sections += [
            tables.questions(questions),
            "![First-word accuracy of each network](figure2.png)",
            tables.agreement(questions),
            tables.probes(questions),
            "![Accuracy of the probes](figure3.png)",
            tables.mistakes(questions),
        ]
    if formulas.conditions:
        files["formulas.png"] = figures.accuracies(
            formulas, "first_symbol", "First symbol follows the main connective"
        )
        sections += [
            tables.formulas(formulas),
            "![First-symbol accuracy of each network](formulas.png)",
        ]
    files["report.md"] = ("\n\n".join(filter(None, sections)) + "\n").encode()

    destination = store.path / "report" if out is None else Path(out)
    make_folder(destination)
    for name, content in files.items():
        write_atomically(destination / name, content)
    return destination / "report.md"


def _csv(results: Results) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["task", "architecture", "seed", "measure", "value"])
    writer.writerows(
        [*condition, seed, *score]
        for condition, seeds in results.conditions.items()
        for seed, scores in seeds.items()
        for score in scores.items()
    )
    return text.getvalue().encode()
