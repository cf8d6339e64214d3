"""The sections of a report, in Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import product
from statistics import fmean, stdev

from mmcore.syntax._measures import DELETED, PREPOSED, kind_name
from mmcore.syntax._probes import PROBES
from mmcore.syntax._results import Results, gain_interval, rank_test
from mmcore.syntax._settings import LANGUAGES, Condition, Settings

# The paper's table 3, in percent: rows by DELETED, columns by PREPOSED.
_PUBLISHED = ((7, 24, 4), (0, 3, 0), (4, 21, 2))
# Each pair names the languages without and with agreement. The second is from the authors' files.
_LANGUAGE_PAIRS = (LANGUAGES, ("no_agr", "agr"))


def heading(settings: Settings, results: Results) -> str:
    defaults = asdict(Settings())
    changes = ", ".join(
        f"{name.replace('_', ' ')} {value}"
        for name, value in asdict(settings).items()
        if value != defaults[name]
    )
    return (
        f"# Hierarchical or linear?\n\nNetworks: {sum(map(len, results.conditions.values()))}. "
        f"Settings changed from the defaults: {changes or 'none'}.\n"
        f"Kind of attention: {settings.attention}. The paper cites content attention.\n"
        "Scores are percentages: the mean over seeds ± their standard deviation."
    )


def questions(results: Results) -> str:
    columns = {
        "Test: exact": "test_exact",
        "Test: parts of speech": "test_part_of_speech",
        "Full question": "generalisation_exact",
        "First word: main": "first_word",
        "First word: main, narrow": "first_word_narrow",
        "First word: first": "first_word_linear",
    }
    return "## Accuracy\n\n" + _by_condition(results, columns, with_range="first_word")


def formulas(results: Results) -> str:
    columns = {
        "Test: exact": "test_exact",
        "Full swap: tree": "generalisation_exact",
        "Full swap: linear": "generalisation_linear",
        "First symbol: tree": "first_symbol",
        "First symbol: linear": "first_symbol_linear",
        "First operand: tree": "first_operand",
    }
    return "## Formulas\n\n" + _by_condition(results, columns, with_range="first_symbol")


def agreement(results: Results) -> str:
    rows = []
    measures = {"all": "first_word", "narrow": "first_word_narrow"}
    for pair, architecture, kind in product(_LANGUAGE_PAIRS, results.architectures, measures):
        without, with_ = (
            results.values(Condition(task, architecture), measures[kind]) for task in pair
        )
        if len(without) > 1 and len(with_) > 1:
            (p, least) = rank_test(with_, without)
            (low, high) = gain_interval(with_, without)
            gain = fmean(with_) - fmean(without)
            rows.append(
                [
                    architecture,
                    kind,
                    _mean_and_deviation(without),
                    _mean_and_deviation(with_),
                    f"{100 * gain:.1f} ({100 * low:.1f} to {100 * high:.1f})",
                    f"{p:.2g}",
                    f"{least:.2g}",
                ]
            )
    if not rows:
        return ""
    return (
        "## Agreement against no agreement\n\n"
        "First-word accuracy, the gain from agreement with its 95% interval, and a one-sided\n"
        "Mann-Whitney test that there is a gain.\n\n"
    ) + _table(
        ["Architecture", "Questions", "No agreement", "Agreement", "Gain", "p", "Least possible p"],
        rows,
    )


def probes(results: Results) -> str:
    columns = {name.replace("_", " ").capitalize(): f"probe_{name}" for name in PROBES}
    baselines = [
        [task, label, *(_pooled(results, task, f"{name}_{kind}") for name in columns.values())]
        for task in results.tasks
        for kind, label in (("chance", "a word at random"), ("commonest", "the commonest word"))
    ]
    return (
        f"## Linear probes\n\n{_by_condition(results, columns)}\n\n"
        f"{_table(['Task', 'Guessing', *columns], baselines)}"
    )


def mistakes(results: Results) -> str:
    conditions = [Condition(task, "gru-attention") for task in results.tasks]
    conditions = [
        condition
        for condition in conditions
        if results.values(condition, kind_name("first", "first"))
    ]
    if not conditions:
        return ""
    rows, totals = [], [0.0] * len(conditions)
    for deleted, published_row in zip(DELETED, _PUBLISHED, strict=True):
        for preposed, published in zip(PREPOSED, published_row, strict=True):
            shares = [
                results.values(condition, kind_name(preposed, deleted)) for condition in conditions
            ]
            totals = [total + fmean(each) for total, each in zip(totals, shares, strict=True)]
            rows.append([deleted, preposed, str(published), *map(_mean_and_deviation, shares)])
    published_total = str(sum(map(sum, _PUBLISHED)))
    rows.append(
        ["any of these", "", published_total, *(_mean_and_deviation([total]) for total in totals)]
    )
    return (
        "## Questions formed by the GRU with attention\n\n"
        "Outputs by the auxiliary deleted and the one put in front, beside the paper's table 3.\n"
        "The right question deletes and preposes the second.\n\n"
    ) + _table(
        ["Deleted", "Preposed", "Published", *(condition.task for condition in conditions)], rows
    )


def _by_condition(results: Results, columns: dict[str, str], with_range: str | None = None) -> str:
    def entry(condition: Condition, measure: str) -> str:
        values = results.values(condition, measure)
        if measure == with_range and len(values) > 1:
            least, most = 100 * min(values), 100 * max(values)
            return f"{_mean_and_deviation(values)} ({least:.1f} to {most:.1f})"
        return _mean_and_deviation(values)

    rows = (
        [
            condition.architecture,
            condition.task,
            str(len(seeds)),
            *(entry(condition, m) for m in columns.values()),
        ]
        for condition, seeds in results.conditions.items()
    )
    return _table(["Architecture", "Task", "Seeds", *columns], rows)


def _pooled(results: Results, task: str, measure: str) -> str:
    conditions = [condition for condition in results.conditions if condition.task == task]
    values = [value for condition in conditions for value in results.values(condition, measure)]
    return _mean_and_deviation([fmean(values)] if values else [])


def _mean_and_deviation(values: list[float]) -> str:
    if not values:
        return "n/a"
    mean = f"{100 * fmean(values):.1f}"
    return mean if len(values) == 1 else f"{mean} ± {100 * stdev(values):.1f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
