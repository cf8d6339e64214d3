"""The files that `prove` and `shorten` write: checked before a search, and saved after it."""

from collections.abc import Callable, Collection
from itertools import combinations
from pathlib import Path

import click

import mmcore
from mmcore.database.proofs import NewProof
from mmcore.database.saving import SetAside, check_destination, save_proofs, set_aside
from mmcore.errors import Error
from mmcore.proving.page import check_page
from mmcore.proving.result import Result
from mmcore.proving.results_file import RunSettings, check_replaceable, write_results
from mmcore.proving.worksheet_file import WorksheetFile
from mmcore.support.files import same_file
from mmcore.support.interrupts import deferred_interrupt


class Outputs:
    """What `--output`, `--write`, `--insert`, `--results` and `--html` ask for."""

    def __init__(
        self,
        database: Path,
        output: Path | None,
        write: bool,
        results: Path | None,
        html: Path | None = None,
        worksheet: Path | None = None,
        *,
        is_logged: bool = False,
        inserts: bool = False,
    ) -> None:
        """Refuses what is harmful by its name alone. `check` does the rest.

        If the run `is_logged`, it checks and writes its results itself.
        """
        if write and output is not None:
            raise click.UsageError("give only one of --output and --write")
        source = worksheet or database
        self.inserts = inserts
        self.output = source if write else output
        self.is_in_place = self.output is not None and same_file(self.output, source)
        self.results = None if is_logged else results
        self.html = html
        self._worksheet = worksheet
        self._worksheet_file: WorksheetFile | None = None
        self._checked: bytes | None = None
        if self.results is not None:
            check_replaceable(self.results)
        files = {"DB": database, "--worksheet": worksheet, "--results": results, "--html": html}
        if output is not None and not same_file(output, source):
            files["--output"] = output
        for (first, a), (second, b) in combinations(files.items(), 2):
            if a and b and second != "--worksheet" and same_file(a, b):
                raise click.UsageError(f"{second} would overwrite {b}, which is also {first}")

    def check(self, database: "mmcore.Database", adding: Collection[str] = ()) -> None:
        """Refuse now, before the search, any output that could not be saved after it.

        The run may be `adding` theorems with these labels.
        """
        sources = database._core.paths()
        if self.results is not None:
            check_replaceable(self.results, sources)
        if self.inserts:
            check_destination(database._core, database.path)
        if self.html is not None:
            check_page(self.html, database)
        if self.output is not None and self._worksheet is not None:
            self._worksheet_file = WorksheetFile(self._worksheet, self.output, database._core)
        elif self.output is not None:
            self._checked = check_destination(database._core, self.output, adding)

    def saves_anything(self) -> bool:
        return self.inserts or any(
            path is not None for path in (self.output, self.results, self.html)
        )

    def save(
        self,
        database: "mmcore.Database",
        finished: list[Result],
        settings: Callable[[], RunSettings],
        worksheet: str | None = None,
        proofs: list[NewProof] | None = None,
    ) -> None:
        """Write the proofs and the results. If one of them fails, the others are still tried.

        The proofs are those of the results, unless `proofs` is given.
        """
        problems = []
        with deferred_interrupt():
            try:
                if self._worksheet_file is not None and worksheet is not None:
                    self._worksheet_file.save(worksheet)
                elif self._worksheet is None and self.output is not None:
                    found: list[NewProof] = [each for each in finished if each.proof is not None]
                    self._save_database(database, self.output, found if proofs is None else proofs)
            except Error as error:
                problems.append(str(error))
            try:
                if self.inserts and proofs:
                    self._save_database(database, database.path, proofs)
            except Error as error:
                problems.append(str(error))
            try:
                if self.results is not None:
                    write_results(self.results, finished, settings())
            except Error as error:
                problems.append(str(error))
            if problems:
                raise Error("\n".join(problems))

    def _save_database(
        self, database: "mmcore.Database", path: Path, proofs: list[NewProof]
    ) -> None:
        try:
            save_proofs(database._core, path, proofs, checked=self._checked)
        except Error as error:
            if proofs and not isinstance(error, SetAside):
                set_aside(database._core, path, proofs, str(error))
            raise
