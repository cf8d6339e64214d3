"""A task's examples, and the tab-separated files that hold them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mmcore.errors import Error
from mmcore.support.files import write_atomically

Words = tuple[str, ...]

DECLARE, ASK, COPY, SWAP = "decl", "quest", "copy", "swap"
TASK_TOKENS = (DECLARE, ASK, COPY, SWAP)
"""One of these ends every input, to say what is wanted, and ends its target too."""

_SUFFIXES = ("train", "test", "gen")


class Example(NamedTuple):
    source: Words
    target: Words


class Corpus(NamedTuple):
    train: list[Example]
    test: list[Example]
    generalisation: list[Example]


def corpus_paths(folder: Path, task: str) -> list[Path]:
    return [folder / f"{task}.{suffix}" for suffix in _SUFFIXES]


def read_corpus(folder: Path, task: str) -> Corpus:
    return Corpus(*(read_examples(path) for path in corpus_paths(folder, task)))


def write_corpus(folder: Path, task: str, corpus: Corpus) -> None:
    for path, examples in zip(corpus_paths(folder, task), corpus, strict=True):
        write_atomically(path, as_text(examples).encode())


def as_text(examples: Iterable[Example]) -> str:
    return "".join(f"{' '.join(source)}\t{' '.join(target)}\n" for source, target in examples)


def read_examples(path: Path) -> list[Example]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise Error(f"{path} is not UTF-8 text (byte {error.start}): save it as UTF-8") from error
    examples = [
        _parse(line, f"{path}:{number}")
        for number, line in enumerate(text.split("\n"), start=1)
        if line.strip()
    ]
    if not examples:
        raise Error(f"{path} has no examples")
    return examples


def _parse(line: str, place: str) -> Example:
    # An editor's curly apostrophe would hide "don't" from the measures.
    fields = line.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").strip().split("\t")
    if len(fields) != 2:
        raise Error(
            f"{place}: expected an input, one tab and a target, but found {len(fields) - 1} tabs"
        )
    example = Example(*(tuple(field.split()) for field in fields))
    for name, words in zip(("input", "target"), example, strict=True):
        if words[-1] not in TASK_TOKENS:
            raise Error(
                f"{place}: the {name} ends in {words[-1]!r}, "
                f"but must end in one of {', '.join(TASK_TOKENS)}"
            )
        if len(words) == 1:
            raise Error(f"{place}: the {name} has no words before {words[-1]!r}")
        if early := [word for word in words[:-1] if word in TASK_TOKENS]:
            raise Error(f"{place}: {early[0]!r} may only come at the end of the {name}")
    if example.source[-1] != example.target[-1]:
        raise Error(
            f"{place}: the input ends in {example.source[-1]!r} "
            f"but the target in {example.target[-1]!r}"
        )
    if (example.source[-2], example.target[-2]) == ("?", "."):
        raise Error(f"{place}: the question comes before its sentence: swap the two columns")
    return example
