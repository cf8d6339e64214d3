"""Clear errors for features whose optional dependencies are missing."""

from importlib.util import find_spec

from mmcore.errors import Error


def require(extra: str, *modules: str) -> None:
    """Raise an error that names `extra` unless all of `modules` are installed."""
    for module in modules:
        if find_spec(module) is None:
            raise Error(
                f"this needs {module}, which comes with the '{extra}' extra of metamath-mmcore: "
                f"install its wheel again with [{extra}] after the file's name, "
                f'or run pip install ".[{extra}]" in a clone'
            )
