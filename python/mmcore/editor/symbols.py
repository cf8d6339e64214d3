"""Workspace symbols: the user's query goes to `Database.find`."""

import asyncio

from lsprotocol import types

from mmcore.editor import actions
from mmcore.editor.positions import range_of
from mmcore.editor.server import Server
from mmcore.errors import Error
from mmcore.service.documents.text import Text
from mmcore.service.loading import Loaded

MAX_SYMBOLS = 50
_KINDS = {
    "theorem": types.SymbolKind.Function,
    "axiom": types.SymbolKind.Constant,
    "definition": types.SymbolKind.Constant,
    "notation": types.SymbolKind.Operator,
}


async def workspace_symbols(
    server: Server, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    """The best entries in the database of the document that was used last."""
    if not params.query.strip():
        return []
    for document in reversed(list(server.documents.values())):
        snapshot = await server.current(document)
        if snapshot is not None and snapshot.loaded is not None:
            return await asyncio.to_thread(_symbols, server, snapshot.loaded, params.query)
    return []


def _symbols(server: Server, loaded: Loaded, query: str) -> list[types.SymbolInformation]:
    try:
        entries = loaded.database.find(query, limit=MAX_SYMBOLS)
    except Error:
        # An editor asks at each key, so most patterns arrive unfinished.
        return []
    texts = [Text(data, server.encoding) for _, data in loaded.sources]
    symbols = []
    for entry in entries:
        site = loaded.database._core.site(entry.label)
        file, start = site.file, site.label_start
        uri = actions.uri_of(loaded.database._core.path(file))
        symbols.append(
            types.SymbolInformation(
                name=entry.label,
                kind=_KINDS[entry.kind],
                container_name=entry.statement,
                location=types.Location(
                    uri, range_of(texts[file], start, start + len(entry.label))
                ),
            )
        )
    return symbols
