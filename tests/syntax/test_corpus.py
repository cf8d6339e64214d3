import pytest

from mmcore.errors import Error
from mmcore.syntax._corpus import Example, read_examples

CLEAN = "we don't go . decl\twe don't go . decl\nwe don't go . quest\tdon't we go ? quest\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        "\n" + CLEAN.replace("\n", "\n\t\n\n"),
        CLEAN.rstrip(),
        CLEAN.replace("'", "\u2019"),
        CLEAN.replace("\t", " \t ").replace("\n", "\t\n"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text):
    path = tmp_path / "x.train"
    path.write_bytes(text.encode())
    assert read_examples(path) == [
        Example(("we", "don't", "go", ".", "decl"), ("we", "don't", "go", ".", "decl")),
        Example(("we", "don't", "go", ".", "quest"), ("don't", "we", "go", "?", "quest")),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n\n", "x.train has no examples"),
        (b"a decl\ta decl\n\na decl,a decl\n", "x.train:3: .* found 0 tabs"),
        (b"a decl\ta decl\tnote\n", "x.train:1: .* found 2 tabs"),
        (b"input\ttarget\n", "x.train:1: the input ends in 'input'"),
        (b"a decl\ta .\n", "x.train:1: the target ends in '.'"),
        (b"a decl\ta quest\n", "x.train:1: the input ends in 'decl' but the target in 'quest'"),
        (b"decl\ta decl\n", "x.train:1: the input has no words"),
        (b"a decl\ta quest b decl\n", "x.train:1: 'quest' may only come at the end"),
        (b"can we ? quest\twe can . quest\n", "x.train:1: .* swap the two columns"),
        (CLEAN.encode("utf-16"), "x.train is not UTF-8"),
    ],
)
def test_a_malformed_file_is_refused_with_its_place(tmp_path, content, message):
    path = tmp_path / "x.train"
    path.write_bytes(content)
    with pytest.raises(Error, match=message):
        read_examples(path)
