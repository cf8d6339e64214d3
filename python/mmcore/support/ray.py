"""The connection to a Ray cluster. Ray is an optional extra, imported only when it is wanted."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from mmcore.errors import Error
from mmcore.support.extras import require

RESUME = "run the same command to resume"


@contextmanager
def connected(address: str = "auto") -> Iterator[Any]:
    """The module `ray`, on the cluster at `address`. A caller's own connection is used as it is."""
    require("ray", "ray")
    import ray

    is_callers = ray.is_initialized()
    if not is_callers:
        _join(ray, (os.environ.get("RAY_ADDRESS") or address) if address == "auto" else address)
    try:
        yield ray
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", error)
        raise Error(f"a job failed on the Ray cluster ({RESUME}): {cause}") from error
    finally:
        if not is_callers:
            ray.shutdown()


def _join(ray: Any, address: str) -> None:
    if address.startswith("ray://") and find_spec("grpc") is None:
        raise Error(f"the address {address} needs Ray's client: install the package ray[client]")
    handler = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address=address)
    except (ray.exceptions.RayError, RuntimeError) as error:
        raise Error(f"cannot join the Ray cluster: {error}") from error
    except (ConnectionError, ValueError) as error:
        if address != "auto":
            raise Error(f"cannot join a Ray cluster at {address}: {error}") from error
        raise Error(
            "found no Ray cluster: start one with 'ray start --head', or set RAY_ADDRESS"
        ) from error
    finally:
        # Ray's own handler would exit at once, before finished work is saved.
        if handler is not None and signal.getsignal(signal.SIGTERM) is not handler:
            signal.signal(signal.SIGTERM, handler)
