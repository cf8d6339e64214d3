"""Between the protocol's positions and the bytes of a text."""

from lsprotocol import types

from mmcore.service.documents.text import Text


def offset_of(text: Text, position: types.Position) -> int:
    return text.offset(position.line, position.character)


def range_of(text: Text, start: int, end: int) -> types.Range:
    return types.Range(types.Position(*text.position(start)), types.Position(*text.position(end)))
