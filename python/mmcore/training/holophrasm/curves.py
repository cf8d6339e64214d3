"""The learning curves as a picture."""

import io
from collections.abc import Mapping
from pathlib import Path

from mmcore.support.files import write_atomically
from mmcore.training.holophrasm.network_trainer import NetworkProgress
from mmcore.training.holophrasm.presets import NETWORKS


def draw_curves(path: Path, states: Mapping[str, NetworkProgress]) -> None:
    # Training the default model does not need this slow import.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(NETWORKS)), NETWORKS, strict=True):
        state = states.get(name, NetworkProgress())
        curve = list(state.curve)
        axes.plot(
            [end for end, _, _ in curve], [c / count for _, c, count in curve], label="training"
        )
        checked = [epoch for epoch in state.epochs if epoch.validation_cost is not None]
        costs = [epoch.validation_cost or 0.0 for epoch in checked]
        axes.plot([epoch.number for epoch in checked], costs, "o", label="validation")
        unit = "token" if name == "generative" else "goal"
        axes.set(title=name.capitalize(), xlabel="epochs", ylabel=f"nats a {unit}", xlim=(0, None))
        axes.grid(alpha=0.3)
    figure.axes[0].legend()
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100, metadata={"Software": None})
    write_atomically(path, picture.getvalue())
