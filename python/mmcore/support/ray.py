"""The connection to a Ray cluster. Ray is an optional extra, imported only when it is wanted."""

from collections.abc import Iterator
from contextlib import contextmanager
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
    try:
        if not is_callers:
            ray.init(address=address)
    except ray.exceptions.RayError as error:
        raise Error(f"cannot join the Ray cluster: {error}") from error
    except (ConnectionError, ValueError) as error:
        if address != "auto":
            raise Error(f"found no Ray cluster at {address}: {error}") from error
        raise Error(
            "found no Ray cluster: start one with 'ray start --head', or set RAY_ADDRESS"
        ) from error
    try:
        yield ray
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", error)
        raise Error(f"a job failed on the Ray cluster ({RESUME}): {cause}") from error
    finally:
        if not is_callers:
            ray.shutdown()
