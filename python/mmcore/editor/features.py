"""The requests and notifications that the language server answers."""

import asyncio
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from lsprotocol import types

from mmcore.editor import actions, steps, symbols
from mmcore.editor.positions import offset_of, range_of
from mmcore.editor.server import Server, ServerOptions
from mmcore.errors import Error
from mmcore.service import navigation
from mmcore.service.documents.document import Document
from mmcore.service.documents.sketches import SketchSnapshot
from mmcore.service.documents.snapshot import Snapshot
from mmcore.service.documents.text import Edit, Text
from mmcore.service.documents.worksheets import WorksheetSnapshot
from mmcore.service.loading import Loaded

_AtPosition = (
    types.HoverParams | types.DefinitionParams | types.ReferenceParams | types.CompletionParams
)


def serve(options: ServerOptions) -> None:
    """Answer a client on standard input and output, until it leaves."""
    server = Server(options)
    handlers: dict[str, Callable[..., Any]] = {
        types.INITIALIZE: _initialize,
        types.INITIALIZED: _initialized,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION: _did_change_configuration,
        types.TEXT_DOCUMENT_DID_OPEN: _did_open,
        types.TEXT_DOCUMENT_DID_CHANGE: _did_change,
        types.TEXT_DOCUMENT_DID_CLOSE: _did_close,
        types.TEXT_DOCUMENT_CODE_ACTION: _code_actions,
        types.TEXT_DOCUMENT_HOVER: _hover,
        types.TEXT_DOCUMENT_DEFINITION: _definition,
        types.TEXT_DOCUMENT_REFERENCES: _references,
        types.WORKSPACE_SYMBOL: symbols.workspace_symbols,
    }
    for method, handler in handlers.items():
        server.feature(method)(handler)
    completion = types.CompletionOptions(trigger_characters=[":"])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, completion)(_complete)
    server.command(actions.COMMAND)(actions.act)
    steps.register(server)
    # `pygls` closes its output when it ends, and the command still needs its own.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)


def _initialize(server: Server, params: types.InitializeParams) -> None:
    _configure(server, params.initialization_options)


def _initialized(server: Server, _: types.InitializedParams) -> None:
    server.begin()


def _did_change_configuration(server: Server, params: types.DidChangeConfigurationParams) -> None:
    _configure(server, params.settings)
    server.check_all()


def _configure(server: Server, settings: Any) -> None:
    """Clients send the settings either bare or under the server's name."""
    match settings:
        case {"mmcore": {"database": str(name)}} | {"database": str(name)}:
            server.configured = Path(server.workspace.root_path or "", Path(name).expanduser())
    match settings:
        case {"mmcore": {"author": str(name)}} | {"author": str(name)}:
            server.configured_author = name


def _did_open(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    server.open(params.text_document)


def _did_change(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    if document := server.documents.pop(params.text_document.uri, None):
        server.documents[document.uri] = document
        document.version = params.text_document.version
        for change in params.content_changes:
            _change(document, change)
        server.check(document)


def _change(document: Document, change: types.TextDocumentContentChangeEvent) -> None:
    if isinstance(change, types.TextDocumentContentChangePartial):
        ends = change.range.start, change.range.end
        start, end = sorted(offset_of(document.text, position) for position in ends)
        document.edit(Edit(start, end, change.text))
    else:
        document.text = Text.of(change.text, document.text.encoding)


def _did_close(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.close(params.text_document.uri)


async def _at(server: Server, uri: str, position: types.Position) -> tuple[Snapshot, int] | None:
    document = server.documents.get(uri)
    if document is None or (snapshot := await server.current(document)) is None:
        return None
    document.cursor = offset_of(snapshot.text, position)
    return snapshot, document.cursor


async def _word(server: Server, params: _AtPosition) -> tuple[Loaded, navigation.Word] | None:
    """The word at a position, and the database that can explain it."""
    if found := await _at(server, params.text_document.uri, params.position):
        snapshot, offset = found
        if isinstance(snapshot, SketchSnapshot):
            word = navigation.sketch_word_at(snapshot.text, offset, snapshot.loaded)
        else:
            word = navigation.word_at(
                snapshot.text, offset, isinstance(snapshot, WorksheetSnapshot)
            )
        if word and snapshot.loaded:
            return snapshot.loaded, word
    return None


async def _code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    kinds = tuple(params.context.only or [""])
    found = await _at(server, uri, params.range.start)
    if found is None or uri not in server.documents:
        return []
    snapshot, start = found
    end = offset_of(snapshot.text, params.range.end)
    offered = await actions.offered(server, server.documents[uri], start, end)
    return [action for action in offered if (action.kind or "").startswith(kinds)]


async def _complete(server: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    found = await _at(server, params.text_document.uri, params.position)
    if found is None:
        return []
    snapshot, offset = found
    if not isinstance(snapshot, WorksheetSnapshot | SketchSnapshot):
        return []
    try:
        place, labels = await asyncio.to_thread(snapshot.completions, offset)
    except Error as error:
        server.tell(str(error), types.MessageType.Error)
        return []
    return [
        types.CompletionItem(
            label,
            detail=navigation.statement_of(snapshot.loaded.database, label),
            sort_text=f"{rank:05}",
            text_edit=types.TextEdit(range_of(snapshot.text, place.start, place.end), label),
        )
        for rank, label in enumerate(labels)
    ]


async def _hover(server: Server, params: types.HoverParams) -> types.Hover | None:
    """What a word means. On a step of a sketch, its formula comes first."""
    if (here := await _at(server, params.text_document.uri, params.position)) is None:
        return None
    snapshot, offset = here
    # Each part is the bytes that it is about, and its text.
    parts: list[tuple[int, int, str]] = []
    if isinstance(snapshot, SketchSnapshot) and (step := snapshot.hover(offset)):
        parts.append(step)
    if found := await _word(server, params):
        loaded, word = found
        if text := navigation.description(loaded, word.text):
            parts.append((word.start, word.end, text))
    if not parts:
        return None
    start, end, _ = parts[0]
    texts = "\n\n".join(text for _, _, text in parts)
    content = types.MarkupContent(types.MarkupKind.PlainText, texts)
    return types.Hover(content, range_of(snapshot.text, start, end))


async def _definition(server: Server, params: types.DefinitionParams) -> list[types.Location]:
    if (found := await _word(server, params)) is None:
        return []
    loaded, word = found
    site = navigation.definition(loaded, word.text)
    return await asyncio.to_thread(_locations, server, loaded, [site] if site else [])


async def _references(server: Server, params: types.ReferenceParams) -> list[types.Location]:
    if (found := await _word(server, params)) is None:
        return []
    loaded, word = found
    hidden = (
        None if params.context.include_declaration else navigation.definition(loaded, word.text)
    )
    sites = (site for site in navigation.references(loaded, word.text) if site != hidden)
    return await asyncio.to_thread(_locations, server, loaded, sites)


def _locations(
    server: Server, loaded: Loaded, sites: Iterable[navigation.Occurrence]
) -> list[types.Location]:
    uris = [actions.uri_of(path) for path, _ in loaded.sources]
    texts = [Text(data, server.encoding) for _, data in loaded.sources]
    return [
        types.Location(uris[file], range_of(texts[file], start, end)) for file, start, end in sites
    ]
