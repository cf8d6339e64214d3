"""Moves a theorem's text to another indent, by changing only white space.

The rules are those of `write source /rewrap` in the reference program `metamath`.
"""

import re
import textwrap

WIDTH = 79
_HANGING = len("$( ")

# This stands for a space at which no line may break. No database can hold it.
_TIE = "\0"
_PHRASE = re.compile(r"`[^`]*`|\((?:New usage|Proof modification) is discouraged\.\)")
_SENTENCE_END = re.compile(r"""((?:(?<![A-Z])\.|[?!:])[)'"]?) (?=[A-Z(\['"])""")
_TIED_SPACE = re.compile(
    r"""
      (?<=[^~]~)[ ]                                     # ~ label
    | (?<=[ \n(\['"][(\['"])[ ]                         # after an opening mark
    | [ ](?=[.,;)?!:\]'"][ \n\0.,;)?!:\]'"])            # before a closing mark
    | (?<=[ \n]p\.)[ ]                                  # p. 12
    | [ ](?=\$\))
    """,
    re.VERBOSE,
)


def wrapped(text: str, start: str, indent: int) -> str:
    """`text` after `start`, broken only at spaces, with `indent` spaces before each later line."""
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=start,
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def moved_comment(comment: str, old_indent: int, indent: int) -> str:
    """A comment from `$(` to `$)`, wrapped for `indent` if it was laid out as set.mm's prose is.

    Any other comment may be a header, a table or a directive, and stays as it is.
    """
    hanging = re.compile(rf" {{{old_indent + _HANGING}}}\S|$")
    is_prose = all(hanging.match(line) for line in comment.split("\n")[1:])
    if not is_prose or "<HTML>" in comment or "$" in comment[2:-2]:
        return comment
    text = re.sub(r" *\n *", "\n", comment)
    text = re.sub(r"(?<!\n)\n(?!\n)| +", " ", text)
    text = _PHRASE.sub(lambda phrase: phrase[0].replace(" ", _TIE), text)
    text = _TIED_SPACE.sub(_TIE, _SENTENCE_END.sub(r"\1  ", text))
    margin = " " * (indent + _HANGING)
    paragraphs = (
        wrapped(paragraph, margin if number else " " * indent, len(margin))
        for number, paragraph in enumerate(text.split("\n"))
    )
    return "\n".join(paragraphs).lstrip().replace(_TIE, " ")


def moved_formula(formula: str, column: int, old_indent: int, indent: int) -> str:
    """The text from after `$p` to `$=`, which is now to start at `column`.

    Its lines keep their breaks, and one that no longer fits gets another.
    """
    first, *others = formula.split("\n")
    shift = indent - old_indent
    lines = [" " * column + first]
    for line in others:
        words = line.lstrip(" ")
        lines.append(" " * (len(line) - len(words) + shift) + words if words else "")
    for number, line in enumerate(lines):
        start = len(line) - len(line.lstrip())
        if WIDTH < len(line) <= WIDTH + shift and (cut := line.rfind(" ", start, WIDTH + 1)) > 0:
            lines[number] = f"{line[:cut].rstrip()}\n{' ' * (indent + 2)}{line[cut:].lstrip()}"
    return "\n".join(lines)[column:]
