import csv

import pytest

from mmcore import syntax
from mmcore.syntax._folder import Folder
from mmcore.syntax._settings import Condition


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """The report on three seeds in each language, with scores made up for the purpose."""
    folder = Folder(tmp_path_factory.mktemp("sweep"))
    with folder.claim(syntax.Settings(size=64)):
        for task, lowest in (("no-agreement", 0.1), ("agreement", 0.6)):
            (folder.path / "networks" / task / "gru-attention").mkdir(parents=True)
            for seed in range(3):
                scores = {
                    f"prepose_{preposed}_delete_{deleted}": 0.01
                    for preposed in ("first", "second", "other")
                    for deleted in ("first", "second", "none")
                }
                scores |= {
                    "test_exact": 0.9,
                    "first_word": lowest + seed / 10,
                    "probe_fourth_word": 0.4,
                    "probe_fourth_word_chance": 1 / 28,
                    "prepose_second_delete_first": lowest,
                }
                folder.save_scores(Condition(task, "gru-attention"), seed, scores)
    return syntax.report(folder.path, folder.path / "elsewhere")


@pytest.mark.parametrize(
    "row",
    [
        "Networks: 6. Settings changed from the defaults: size 64.",
        "Kind of attention: position. The paper cites content attention.",
        "| agreement | 3 | 90.0 ± 0.0 | n/a | n/a | 70.0 ± 10.0 (60.0 to 80.0) | n/a |",
        "| all | 20.0 ± 10.0 | 70.0 ± 10.0 | 50.0 (27.3 to 72.7) | 0.05 | 0.05 |",
        "| gru-attention | agreement | 3 | n/a | 40.0 ± 0.0 | n/a |",
        "| agreement | a word at random | n/a | 3.6 | n/a |",
        "| first | second | 24 | 10.0 ± 0.0 | 60.0 ± 0.0 |",
        "| none | second | 21 | 1.0 ± 0.0 | 1.0 ± 0.0 |",
        "| any of these | | 65 | 18.0 | 68.0 |",
    ],
)
def test_the_tables_sum_up_the_scores(page, row):
    assert row in " ".join(page.read_text(encoding="utf-8").split())


def test_every_score_is_in_the_csv(page):
    rows = list(csv.reader(page.with_name("scores.csv").read_text().splitlines()))
    assert len(rows) == 1 + 6 * 13
    assert ["agreement", "gru-attention", "0", "first_word", "0.6"] in rows
