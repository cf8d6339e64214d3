"""The server's state: the open documents, the loaded database, and the work in the background."""

import asyncio
import time
from collections.abc import Coroutine, Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from mmcore import _core
from mmcore.editor.diagnostics import diagnostics
from mmcore.errors import Error
from mmcore.service.documents.databases import DatabaseSnapshot, PartSnapshot
from mmcore.service.documents.document import Document, on_thread
from mmcore.service.documents.sketches import SketchSnapshot
from mmcore.service.documents.snapshot import Attempt, Snapshot, Target
from mmcore.service.documents.text import Text
from mmcore.service.documents.worksheets import WorksheetSnapshot
from mmcore.service.loading import Loaded, MakeProver, Stamps, has_changed, stamps_of_database
from mmcore.service.locating import database_near
from mmcore.support.files import same_file

# Searches start once there has been no edit for this many seconds.
PAUSE = 0.3
# How many seconds pass between two looks at the database's files.
LOOK_EVERY = 0.5


@dataclass(frozen=True)
class ServerOptions:
    database: Path | None
    threads: int
    seconds: float
    """The budget of a search."""
    make_prover: MakeProver
    author: str | None


@dataclass(frozen=True)
class _BackgroundSearch:
    document: Document
    target: Target
    task: asyncio.Task[Attempt]


@dataclass(frozen=True)
class _Loading:
    path: Path
    task: asyncio.Task[Loaded]


class _Protocol(LanguageServerProtocol):
    """The server keeps the texts itself: `pygls` would split set.mm into lines at every key, and
    would end a line at a form feed."""

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: Any) -> Generator[Any, Any, None]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_OPEN], (params,), None

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: Any) -> Generator[Any, Any, None]:
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: Any) -> Any:  # type: ignore[override]
        """`pygls` would run the command apart from its request, out of reach of a cancellation."""
        command, arguments, keywords = next(super().lsp_workspace__execute_command(params))
        return await command(*arguments, **keywords)


class Server(LanguageServer):
    """Its methods run on the event loop, and hand all slow work to threads."""

    def __init__(self, options: ServerOptions) -> None:
        super().__init__("mmcore", _core.VERSION, protocol_cls=_Protocol)
        self.options = options
        self.documents: dict[str, Document] = {}
        self.configured: Path | None = None
        """The database that the client's settings name."""
        self.configured_author: str | None = None
        self._loading: _Loading | None = None
        self._stamps: Stamps = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._has_news = asyncio.Event()
        self._last_edit = 0.0
        self._search: _BackgroundSearch | None = None

    @property
    def encoding(self) -> str:
        encoding = self.workspace.position_encoding or "utf-16"
        return str(getattr(encoding, "value", encoding))

    def begin(self) -> None:
        self._start(self._prove_in_background())
        self._start(self._watch_files())

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, message))

    def publish(self, document: Document) -> None:
        if self.documents.get(document.uri) is document and not document.is_due:
            found = diagnostics(document)
            report = types.PublishDiagnosticsParams(document.uri, found, document.version)
            self.text_document_publish_diagnostics(report)

    def open(self, item: types.TextDocumentItem) -> None:
        path = Path(to_fs_path(item.uri) or item.uri)
        text = Text.of(item.text, self.encoding)
        self.documents[item.uri] = Document(item.uri, path, text, item.version)
        self.check(self.documents[item.uri])

    def close(self, uri: str) -> None:
        if self._search and self._search.document is self.documents.get(uri):
            self._search.task.cancel()
        self.documents.pop(uri, None)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def document_at(self, path: Path) -> Document | None:
        return next((each for each in self.documents.values() if same_file(each.path, path)), None)

    def check(self, document: Document) -> None:
        """Have a document checked. Edits that come during a check share the next one."""
        document.is_due = True
        self._last_edit = time.monotonic()
        if document.checking is None or document.checking.done():
            document.checking = self._start(self._check(document))

    def check_all(self) -> None:
        for document in self.documents.values():
            self.check(document)

    async def current(self, document: Document) -> Snapshot | None:
        """The snapshot of a document's latest text, and of the files on disk as they are now."""
        self._look_at_files()
        return await document.current()

    async def attempt(self, document: Document, target: Target, seconds: float) -> Attempt:
        """Search for a target of the document's snapshot, and show what that finds."""
        snapshot = document.snapshot
        assert snapshot is not None
        try:
            attempt = await on_thread(lambda stop: snapshot.attempt(target, seconds, stop))
        except Error as error:
            attempt = Attempt(self.options.seconds, target.facts, None, str(error))
        # A proof that cites the lemmas of an earlier database is of no use.
        if not document.is_worksheet or (
            document.snapshot and document.snapshot.loaded is snapshot.loaded
        ):
            document.attempts[target.key] = attempt
        is_news = attempt.proof or attempt.is_refutation or document.is_sketch
        if is_news and await document.current():
            self.publish(document)
        return attempt

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _check(self, document: Document) -> None:
        while document.is_due:
            document.is_due = False
            old = document.snapshot and document.snapshot.loaded
            try:
                snapshot = await self._snapshot(document)
                problem = None
            except Error as error:
                snapshot = None
                problem = str(error)
            if document.is_worksheet and (snapshot and snapshot.loaded) is not old:
                document.attempts.clear()
            document.take(snapshot, problem)
            self.publish(document)
            if self._search and self._search.document is document:
                running = self._search.target
                targets = snapshot.targets if snapshot else []
                if not any(it.key == running.key and running.facts <= it.facts for it in targets):
                    self._search.task.cancel()
        self._has_news.set()

    async def _snapshot(self, document: Document) -> Snapshot:
        path = document.path
        text = document.text
        options = self.options
        root = options.database or self.configured
        if document.is_worksheet:
            root = root or database_near(path, self.workspace.root_path, self.document_at)
            loaded = await self._load(root)
            if document.is_sketch:
                return await asyncio.to_thread(SketchSnapshot, path, text, loaded)
            return await asyncio.to_thread(WorksheetSnapshot, path, text, loaded)
        if root is not None and root.exists() and not same_file(root, path):
            [whole] = await asyncio.gather(self._load(root), return_exceptions=True)
            if isinstance(whole, Loaded) and any(same_file(path, it) for it, _ in whole.sources):
                return await asyncio.to_thread(PartSnapshot, path, text, whole)
        threads, make_prover = options.threads, options.make_prover
        return await asyncio.to_thread(DatabaseSnapshot, path, text, threads, make_prover)

    async def _load(self, path: Path) -> Loaded:
        """The one database that is kept loaded for worksheets."""
        if self._loading is None or self._loading.path != path:
            self._loading = _Loading(path, self._start(self._read(path)))
        return await asyncio.shield(self._loading.task)

    async def _read(self, path: Path) -> Loaded:
        self._stamps = await asyncio.to_thread(stamps_of_database, path)
        threads, make_prover = self.options.threads, self.options.make_prover
        return await asyncio.to_thread(Loaded.from_disk, path, threads, make_prover)

    async def _watch_files(self) -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY)
            self._look_at_files()

    def _look_at_files(self) -> None:
        """Has each document checked again if a file that it depends on has changed."""
        if self._loading and self._loading.task.done() and has_changed(self._stamps):
            self._loading = None
            self.check_all()
        for document in self.documents.values():
            is_idle = document.checking is None or document.checking.done()
            if is_idle and document.snapshot and has_changed(document.snapshot.stamps):
                self.check(document)

    async def _prove_in_background(self) -> None:
        while True:
            await self._has_news.wait()
            while (wait := self._last_edit + PAUSE - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self._has_news.clear()
            # The document that was edited last comes last in the dictionary.
            for document in reversed(self.documents.values()):
                if not document.is_due and (search := document.next_search(self.options.seconds)):
                    target, seconds = search
                    task = self._start(self.attempt(document, target, seconds))
                    self._search = _BackgroundSearch(document, target, task)
                    await asyncio.wait([task])
                    self._search = None
                    if task.cancelled() or not task.exception():
                        self._has_news.set()
                    break
