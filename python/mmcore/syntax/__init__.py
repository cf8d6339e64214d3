"""The question-formation experiments of McCoy, Frank and Linzen (2018).

`run` trains and measures networks in a folder, and `report` sums that folder up. All but
`Settings` need the `syntax` extra, so they are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from mmcore.support.extras import require
from mmcore.syntax._settings import Settings

__all__ = ["Architecture", "Batch", "NetworkConfig", "Output", "Settings", "report", "run"]

if TYPE_CHECKING:
    from mmcore.syntax._architectures import Architecture
    from mmcore.syntax._network import Batch, NetworkConfig, Output
    from mmcore.syntax._report import report
    from mmcore.syntax._sweep import run
else:
    _MODULES = {"Architecture": "_architectures", "report": "_report", "run": "_sweep"}
    _MODULES |= dict.fromkeys(["Batch", "NetworkConfig", "Output"], "_network")

    def __getattr__(name: str) -> object:
        module = _MODULES.get(name)
        if module is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        require("syntax", "torch", "matplotlib", "scipy")
        return getattr(import_module(f"{__name__}.{module}"), name)
