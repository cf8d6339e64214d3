import pytest

from mmcore.syntax._trees import parse


def bracketed(text):
    parts = text.split()
    for left, right in parse(tuple(parts), {"->", "/\\"}):
        parts[left] = f"[{parts[left]} {parts[right]}]"
    return parts[0]


@pytest.mark.parametrize(
    "tree",
    [
        "[[[[my yak] [who [can eat]]] [will swim]] [. quest]]",
        "[[will [[[my yak] [who [can eat]]] swim]] [? quest]]",
        "[[[[my yak] [that [[her newt] [can amuse]]]] [will [admire [the quail]]]] [. decl]]",
        "[[[[my yak] [near [her newt]]] [can read]] [. decl]]",
        "[[( [[( [ph [/\\ [ps )]]]] [-> [[x [e. A]] )]]]] swap]",
        "[[odd [words here]] [. decl]]",
    ],
)
def test_words_are_joined_as_the_grammar_has_it(tree):
    assert bracketed(tree.replace("[", "").replace("]", "")) == tree
