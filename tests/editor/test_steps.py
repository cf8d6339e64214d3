"""The marks, the step at the cursor in symbols, and which database a file is for."""

import pytest
from lsp_client import position

import mmcore
from mmcore.service.locating import database_near
from mmcore.service.typesetting import Typesetting

TYPESETTING = """
$( $t /* althtmldef "ph" as "a remark; it's no command"; */
  htmldef "->" as "<IMG SRC='to.gif'>";
  althtmldef "->" as " &rarr;" /* ; */ + ' ';
  althtmldef "ph" as '<SPAN STYLE="color:blue">&phi;</SPAN>';
  althtmldef "(" as "("; althtmldef ")" as ")"; althtmldef "|-" as "&#8866; ";
  althtmldef "ps" as "p<SUB>0</SUB>&lt;<sup>""</sup>";
  althtmldef "ch" as "<IMG SRC=x ONERROR=alert(1)>";
$)
"""
SHEET = """\
$theorem t
1::id |- ( ph -> ph )
2::   |- ( ph
         -> ( ps -> ph ) )
3::   |- -. ( ph -> ph )
4::id |- ( ph -> ps )
qed:: |- ( ph -> ( ph /\\ ph ) )
"""


def plain(formula):
    return "".join(piece["text"] for piece in formula["symbols"])


def test_only_the_text_of_a_symbol_is_kept():
    pieces = Typesetting([TYPESETTING.encode()]).pieces
    assert pieces("ph -> ps") == [("φ", 0), (" → ", 0), ("p", 0), ("0", -1), ("<", 0), ('"', 1)]
    assert pieces("ph ph") == [("φ", 0), (" ", 0), ("φ", 0)]
    assert pieces("ch th") == [(" ch ", 0), (" th ", 0)]


def test_set_mm_is_typeset(set_mm):
    pieces = Typesetting([set_mm.path.read_bytes()]).pieces("|- A. x e. NN0 -. x < 0")
    text = "".join(piece.text for piece in pieces)
    assert text.split() == [
        "⊢",
        "∀\N{MATHEMATICAL ITALIC SMALL X}",
        "∈",
        "\N{DOUBLE-STRUCK CAPITAL N}0",
        "¬",
        "\N{MATHEMATICAL ITALIC SMALL X}",
        "<",
        "0",
    ]


def test_each_step_is_marked_and_typeset(serve, write, logic_text):
    database = write(logic_text + TYPESETTING)
    client = serve("--time", 3600)
    uri = client.open(write(SHEET, "t.mmp"))
    client.diagnostics(uri, lambda found: len(found) == 3)
    answer = client.ask("mmcore/marks", textDocument={"uri": uri})
    marks = {each["line"]: each["mark"] for each in answer["marks"]}
    assert marks == {1: "proved", 2: "proved", 4: "open", 5: "wrong", 6: "proved"}
    assert answer["database"] == str(database) and answer["isSearching"]

    def at(uri, marker):
        place = position(client.texts[uri], client.texts[uri].index(marker))
        return client.ask("mmcore/stepAt", textDocument={"uri": uri}, position=place)

    [formula] = at(uri, "-> ( ps")["formulas"]
    assert (formula["name"], plain(formula)) == ("2", '⊢ (φ → (p0<" → φ))')
    assert at(uri, "$theorem") is None
    formulas = at(client.open(database), "chain $p")["formulas"]
    assert [each["name"] for each in formulas] == ["chain.1", "chain.2", "chain.3", "chain"]


@pytest.mark.parametrize(
    ("files", "opened", "wanted"),
    [
        (["project/mine/a.mm", "project/set.mm"], None, "project/mine/a.mm"),
        (["project/a.mm"], None, "project/a.mm"),
        (["project/iset.mm", "project/set.mm"], None, "project/set.mm"),
        (["project/iset.mm", "project/set.mm"], "iset.mm", "project/iset.mm"),
        (["project/a.mm", "project/b.mm"], None, None),
        (["set.mm"], None, None),
    ],
)
def test_the_nearest_database_in_the_project_is_taken(tmp_path, write, files, opened, wanted):
    (tmp_path / "project/mine").mkdir(parents=True)
    for name in files:
        write("", name)

    def find():
        sheet, root = tmp_path / "project/mine/t.mmp", str(tmp_path / "project")
        return database_near(sheet, root, lambda path: path.name == opened)

    if wanted:
        assert find() == tmp_path / wanted
    else:
        with pytest.raises(mmcore.Error, match="name a database"):
            find()
