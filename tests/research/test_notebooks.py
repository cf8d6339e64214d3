"""What Jupyter shows."""

from xml.etree import ElementTree

import mmcore


def cells(shown):
    """The text of each cell. Reading it as XML shows that no formula was taken for markup."""
    tables = ElementTree.fromstring(f"<div>{shown._repr_html_()}</div>")
    assert tables.find(".//script") is None
    return ["".join(cell.itertext()) for cell in tables.iter("td")]


def test_states_results_reports_and_entries_are_tables(write, logic_text):
    comment = "$( Says <script>alert(1)</script> & more. $) same $a |- ( F. -> F. ) $."
    database = mmcore.Database(write(logic_text + comment))
    assert "Says <script>alert(1)</script> & more." in cells(database.find("same")[0])[2]

    prover = mmcore.Prover(database)
    state = mmcore.Environment(prover).statement("( ph -> ps )", hypotheses=["ps"]).apply("syl")
    assert cells(state) == ["given", "ps", "goal 0", "( ph -> &W1 )", "goal 1", "( &W1 -> ps )"]

    [result] = prover.prove("rotate", passes=500)
    assert {"rotate", "proved", result.proof} <= set(cells(result))

    sketch = prover.prove_sketch(text="theorem t\ngiven ps\nshow ch\nhave F.\nhave (", passes=20)
    [result] = sketch.results
    assert {"F.", "open"} <= set(cells(result.step_reports[0])) <= set(cells(result))
    assert {sketch.faults[0].message, *cells(result)} <= set(cells(sketch))
