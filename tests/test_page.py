import re

import mmcore
from mmcore.proving.page import PageSection
from mmcore.proving.sketch_of_proof import ProofSteps


def body(document):
    return re.sub(r"(?s)<script.*?</script>", "", document)


def test_show_prints_numbered_steps(cli, logic):
    assert cli("show", logic, "chain").stdout.splitlines()[1:3] == [
        "2       chain.2  |- ( ps -> ch )",
        "3  1,2  syl      |- ( ph -> ch )",
    ]


def test_text_from_the_database_stays_text(cli, write, browser):
    symbol = "</script><img/src=x/onerror=document.write('owned')><!--"
    path = write(
        f"$c |- wff {symbol} $. w $a wff {symbol} $. a $a |- {symbol} $. t $p |- {symbol} $= ? $."
    )
    assert cli("prove", path, "--html", path.with_suffix(".html")).returncode == 0
    page = body(browser(path.with_suffix(".html")))
    assert "<img" not in page
    assert page.count("&lt;/script&gt;&lt;img/src=x") == 4


def test_a_large_tree_is_drawn_as_it_is_opened(databases, tmp_path, browser):
    path = tmp_path / "page.html"
    prover = mmcore.Prover(mmcore.Database(databases / "iset.mm"))
    prover.prove_statement("( -. -. ph -> ph )", passes=1500, html=path)
    click = 'document.querySelector("details details summary").click()'
    closed = body(browser(path))
    path.write_text(f"{path.read_text()}<script>{click}</script>")
    opened = body(browser(path))
    nodes = int(re.search(r"Search \(([\d,]+) nodes", closed)[1].replace(",", ""))
    assert closed.count("<small") < opened.count("<small") < nodes / 5
    assert "more</button>" in closed


def test_each_line_of_a_sketch_unfolds_into_its_own_steps(logic, tmp_path, browser):
    path, prover = tmp_path / "page.html", mmcore.Prover(mmcore.Database(logic), tidy=False)
    text = "theorem turn\ngiven ps /\\ ch\nshow ch /\\ ps\nhave ps // <b>first</b>\nhave ch"
    assert prover.prove_sketch(text=text, passes=40, html=path).is_proved
    closed = body(browser(path))
    assert "have ps // &lt;b&gt;first" in closed and "<table" not in closed
    click = 'document.querySelectorAll("summary")[1].click()'
    path.write_text(f"{path.read_text()}<script>{click}</script>")
    opened = body(browser(path))
    assert ">left</code>" in opened and ">right</code>" not in opened


def test_a_long_stored_proof_is_cut_into_lines_that_hold_all_its_steps(set_mm):
    section = PageSection.of_stored(ProofSteps(set_mm, "sqr2irrlem"))
    parts = [steps for _, steps in section.lines if steps]
    assert {step for part in parts for step in part} == set(range(len(section.steps)))
    assert 3 < len(parts) < len(section.steps) / 4
