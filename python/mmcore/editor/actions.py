"""The code actions, and the commands behind those that take time. Each ends in an edit."""

import asyncio
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.uris import from_fs_path

from mmcore.editor.positions import range_of
from mmcore.editor.server import Server
from mmcore.errors import Error
from mmcore.proving.engine import IsCancelled
from mmcore.proving.result import resting_on
from mmcore.service.documents.databases import DatabaseSnapshot
from mmcore.service.documents.document import Document, on_thread
from mmcore.service.documents.sketches import SketchSnapshot
from mmcore.service.documents.snapshot import Attempt, Snapshot, Target
from mmcore.service.documents.text import Edit, Text
from mmcore.service.documents.worksheets import WorksheetSnapshot
from mmcore.service.loading import has_changed
from mmcore.support.files import creating

COMMAND = "mmcore.act"
"""Its arguments are the document, a key of `_ACTIONS`, and the name of a step or a theorem."""


async def offered(
    server: Server, document: Document, start: int, end: int
) -> list[types.CodeAction]:
    """The actions for some bytes of a document whose snapshot is current."""
    snapshot = document.snapshot
    version = document.version
    actions: list[types.CodeAction] = []
    if snapshot is None:
        return actions
    start, _ = snapshot.text.line(start)
    _, end = snapshot.text.line(end)
    fix = types.CodeActionKind.QuickFix

    def offer(action: str, name: str = "", kind: str = "refactor.rewrite") -> None:
        template, _ = _ACTIONS[action]
        title = template.format(name)
        run = types.Command(title=title, command=COMMAND, arguments=[document.uri, action, name])
        actions.append(types.CodeAction(title, kind, command=run))

    if isinstance(snapshot, SketchSnapshot):
        if snapshot.is_finished(document.attempt_at):
            offer("insert")
        if label := snapshot.theorem_at(start):
            offer("open", label)
        return actions
    for target in snapshot.targets:
        if target.start <= end and start <= target.end:
            attempt = document.attempt_at(target)
            if attempt and (change := await _fix(snapshot, target, attempt)):
                edit = _edit(server, document.uri, version, snapshot.text, change)
                kind = "conditional proof" if attempt.rests_on else "proof"
                title = f"Insert the {kind} of {target.name}"
                actions.append(types.CodeAction(title, fix, is_preferred=True, edit=edit))
            else:
                offer("prove", target.name, fix)
    lacking = (each for each in snapshot.faults if each.missing_pair)
    if fault := next((each for each in lacking if each.start <= end and start <= each.end), None):
        offer("disjoint", str(fault.start), fix)
    if snapshot.targets:
        offer("all")
    if isinstance(snapshot, WorksheetSnapshot) and snapshot.is_finished:
        if not snapshot.has_proof:
            offer("finish")
        offer("insert")
    label = snapshot.theorem_at(end) if isinstance(snapshot, DatabaseSnapshot) else None
    if label and all(target.name != label for target in snapshot.targets):
        offer("shorten", label)
        offer("open", label)
    # An edit for a text that has changed since would land in the wrong place.
    return actions if document.text.data == snapshot.text.data else []


async def _fix(snapshot: Snapshot, target: Target, attempt: Attempt) -> Edit | None:
    """The edit for an attempt's proof, if it has one that the text as it is now will take."""
    if attempt.proof is not None:
        with suppress(Error):
            return await asyncio.to_thread(snapshot.fix, target, attempt)
    return None


async def act(server: Server, uri: str, action: str, name: str) -> None:
    """Do an action, with a progress bar from which the user can cancel it."""
    document = server.documents.get(uri)
    if document is None or action not in _ACTIONS or not await server.current(document):
        server.tell(f"cannot do `{action}` in {uri}", types.MessageType.Error)
        return
    title, work = _ACTIONS[action]
    progress = server.work_done_progress
    token = str(uuid.uuid4())
    has_progress = get_capability(server.client_capabilities, "window.work_done_progress", False)
    if has_progress:
        await progress.create_async(token)
        progress.begin(token, types.WorkDoneProgressBegin(title.format(name), cancellable=True))
    task = asyncio.ensure_future(work(server, document, name))
    if has_progress:
        progress.tokens[token].add_done_callback(lambda _: task.cancel())
    try:
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()
    except Error as error:
        server.tell(str(error), types.MessageType.Error)
    finally:
        task.cancel()
        if has_progress:
            progress.end(token, types.WorkDoneProgressEnd())


async def _prove(server: Server, document: Document, name: str) -> None:
    targets = _snapshot(document).targets
    target = next((each for each in targets if each.name == name), None)
    if target is None:
        raise Error(f"{name} is not open")
    attempt = await server.attempt(document, target, server.options.seconds)
    if attempt.proof is None:
        raise Error(f"{name} stays open: {attempt.reason}")
    # The proof may well hold after the edits that were made during the search.
    await server.current(document)
    snapshot = _snapshot(document)
    for now in snapshot.targets:
        if now.key == target.key and document.attempt_at(now) is attempt:
            edit = await asyncio.to_thread(snapshot.fix, now, attempt)
            await _apply(server, document, snapshot.text, edit)
            if attempt.rests_on:
                server.tell(f"{name} is conditional, {resting_on(attempt.rests_on)}")
            return
    raise Error(f"{name} has changed during the search, so it is left as it is")


async def _rewrite(
    server: Server, document: Document, work: Callable[[IsCancelled], tuple[bytes, str]]
) -> None:
    snapshot = _snapshot(document)
    text = snapshot.text
    (new, message) = await on_thread(work)
    if has_changed(snapshot.stamps):
        raise Error(
            f"a file that {document.path.name} includes has changed, so it is left as it is"
        )
    if new != text.data:
        await _apply(server, document, text, text.edit_to(new))
    if message:
        server.tell(message)


async def _prove_all(server: Server, document: Document, _: str) -> None:
    snapshot = _snapshot(document)
    seconds = server.options.seconds
    await _rewrite(server, document, lambda stop: snapshot.with_all_proved(seconds, stop))


async def _add_disjoint(server: Server, document: Document, start: str) -> None:
    snapshot = _snapshot(document)
    if fault := next((each for each in snapshot.faults if str(each.start) == start), None):
        await _rewrite(server, document, lambda _: (snapshot.with_disjoint(fault), ""))


async def _shorten(server: Server, document: Document, label: str) -> None:
    snapshot = _database(document)
    seconds = server.options.seconds
    await _rewrite(server, document, lambda stop: snapshot.with_shorter(label, seconds, stop))


async def _open(server: Server, document: Document, label: str) -> None:
    snapshot = _snapshot(document)
    source = snapshot if isinstance(snapshot, SketchSnapshot) else _database(document)
    text = await asyncio.to_thread(source.worksheet, label)
    path = document.path.with_name(f"{label}.mmp")
    uri = uri_of(path)
    # A worksheet of that name may hold someone's work, so it is only shown.
    if not path.exists() and server.document_at(path) is None:
        await _create(server, path, text)
    if get_capability(server.client_capabilities, "window.show_document.support", False):
        await server.window_show_document_async(types.ShowDocumentParams(uri, take_focus=True))
    else:
        server.tell(f"the worksheet is {path}")


async def _create(server: Server, path: Path, text: str) -> None:
    """The client makes the file if it can, so that the user can undo that."""
    edits = get_capability(server.client_capabilities, "workspace.workspace_edit", None)
    if edits and edits.document_changes and "create" in (edits.resource_operations or []):
        uri = uri_of(path)
        start = types.Position(0, 0)
        new = types.OptionalVersionedTextDocumentIdentifier(uri, None)
        fill = types.TextDocumentEdit(new, [types.TextEdit(types.Range(start, start), text)])
        await _request(server, types.WorkspaceEdit(document_changes=[types.CreateFile(uri), fill]))
    else:
        with creating(path) as file:
            file.write(text.encode())


async def _insert(server: Server, document: Document, _: str) -> None:
    """If the database is open in the editor, the theorem goes into the text that it has there."""
    sheet = _snapshot(document)
    if not isinstance(sheet, WorksheetSnapshot | SketchSnapshot):
        raise Error(f"{document.path.name} is not a worksheet")
    (path, data), loaded = sheet.loaded.sources[0], sheet.loaded
    opened = server.document_at(path)
    text = Text(data, server.encoding)
    if (
        opened is not None
        and (current := await server.current(opened))
        and current.text.data != data
    ):
        if current.loaded is None:
            raise Error(f"first mend {path.name}: {current.faults[0].message}")
        text, loaded = current.text, current.loaded

    def work(is_cancelled: IsCancelled) -> tuple[Edit, str]:
        there = type(sheet)(sheet.path, sheet.text, loaded)
        author = server.options.author or server.configured_author
        new, news = there.database_with_theorem(author, server.options.seconds, is_cancelled)
        return text.edit_to(new), news

    edit, news = await on_thread(work)
    if opened := server.document_at(path):
        await _apply(server, opened, text, edit)
    elif loaded.is_stale():
        raise Error(f"{path.name} has changed meanwhile, so it is left as it is")
    else:
        await _request(server, _edit(server, uri_of(path), None, text, edit))
    server.tell(f"{news}; the theorem is in {path.name}, which is yet to be saved")


_ACTIONS: dict[str, tuple[str, Callable[[Server, Document, str], Awaitable[None]]]] = {
    "prove": ("Prove {}", _prove),
    "all": ("Prove all", _prove_all),
    "finish": ("Write the finished proof", _prove_all),
    "disjoint": ("Add the missing $d", _add_disjoint),
    "shorten": ("Shorten {}", _shorten),
    "open": ("Open {} as a worksheet", _open),
    "insert": ("Put the theorem into the database", _insert),
}


def _snapshot(document: Document) -> Snapshot:
    if document.snapshot is None:
        raise Error(document.problem)
    return document.snapshot


def _database(document: Document) -> DatabaseSnapshot:
    if not isinstance(document.snapshot, DatabaseSnapshot):
        raise Error(f"{document.path.name} is not a database")
    return document.snapshot


def uri_of(path: Path) -> str:
    return from_fs_path(str(path.absolute())) or ""


def _edit(
    server: Server, uri: str, version: int | None, text: Text, edit: Edit
) -> types.WorkspaceEdit:
    """A client that knows versions refuses the edit if the document has changed meanwhile."""
    change = types.TextEdit(range_of(text, edit.start, edit.end), edit.text)
    if not get_capability(server.client_capabilities, "workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(changes={uri: [change]})
    document = types.OptionalVersionedTextDocumentIdentifier(uri, version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, [change])])


async def _apply(server: Server, document: Document, text: Text, edit: Edit) -> None:
    """`edit` is meant for `text`."""
    if document.text.data != text.data:
        raise Error(f"{document.path.name} has changed meanwhile, so it is left as it is")
    await _request(server, _edit(server, document.uri, document.version, text, edit))


async def _request(server: Server, edit: types.WorkspaceEdit) -> None:
    if not get_capability(server.client_capabilities, "workspace.apply_edit", False):
        raise Error("this editor takes no edits from a command; it can still insert a ready proof")
    answer = await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))
    if not answer.applied:
        raise Error(f"the editor refused the edit: {answer.failure_reason or 'it gave no reason'}")
