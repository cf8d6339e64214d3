"""The paper's figures 2 and 3, as PNG. A dot is a network and a bar is its condition's mean."""

import io
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from mmcore.syntax._probes import PROBES
from mmcore.syntax._results import Results
from mmcore.syntax._settings import Condition


def accuracies(results: Results, measure: str, label: str) -> bytes:
    width = 3 + 0.9 * len(results.architectures)
    figure = Figure(figsize=(width, 4.2), layout="constrained")
    axes = figure.subplots()
    _draw(axes, results, measure)
    axes.set_ylabel(label)
    return _finish(figure, results, [])


def probes(results: Results) -> bytes:
    figure = Figure(figsize=(13, 4.2), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(PROBES), sharey=True), PROBES, strict=True):
        _draw(axes, results, f"probe_{name}")
        axes.set_title(name.replace("_", " ").capitalize())
        chances = (
            results.values(condition, f"probe_{name}_chance") for condition in results.conditions
        )
        for chance in {value for values in chances for value in values}:
            axes.axhline(chance, color="black", linestyle=":")
    figure.axes[0].set_ylabel("Accuracy of a linear probe")
    return _finish(figure, results, [Line2D([], [], color="black", linestyle=":", label="chance")])


def _draw(axes: Axes, results: Results, measure: str) -> None:
    width = 0.8 / len(results.tasks)
    for column, architecture in enumerate(results.architectures):
        for index, task in enumerate(results.tasks):
            if values := results.values(Condition(task, architecture), measure):
                centre = column - 0.4 + (index + 0.5) * width
                colour = f"C{index}"
                axes.bar(centre, fmean(values), 0.9 * width, color=colour, alpha=0.3)
                offsets = np.linspace(-0.4, 0.4, len(values) + 2)[1:-1] * width
                axes.scatter(centre + offsets, values, s=14, color=colour, linewidths=0, zorder=3)
    names = [name.upper().replace("-ATTENTION", "\n+ attention") for name in results.architectures]
    axes.set_xticks(range(len(names)), names, fontsize=8.5)
    axes.set_xlim(-0.6, len(names) - 0.4)
    axes.set_ylim(-0.03, 1.03)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.set_axisbelow(True)


def _finish(figure: Figure, results: Results, lines: list[Line2D]) -> bytes:
    patches = [Patch(color=f"C{index}", label=task) for index, task in enumerate(results.tasks)]
    figure.legend(handles=[*patches, *lines], loc="outside upper center", ncols=4, frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return image.getvalue()
