import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

pytest.importorskip("ray")

# A cluster of one machine that lives until its standard input closes.
CLUSTER = """
import sys, ray
context = ray.init(
    address="local", num_cpus=2, num_gpus=0, resources={"TPU": 0}, include_dashboard=False,
    object_store_memory=80_000_000, _node_ip_address="127.0.0.1", _temp_dir=sys.argv[1],
    log_to_driver=False,
)
print(context.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""


@pytest.fixture
def cluster():
    """The environment that leads to a Ray cluster which keeps to the loopback interface."""
    # Ray puts sockets here, and pytest's own folders are too deep for a socket's path.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Without this file Ray asks cloud metadata services where it is, even with statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        environment = os.environ | {
            "HOME": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            # On every system, this stops Ray from finding its address by a route to the internet.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(
            [sys.executable, "-c", CLUSTER, home], env=environment, **pipes
        ) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield environment | {"RAY_ADDRESS": address}


def test_a_cluster_gives_the_same_bytes_as_one_process(cluster, tmp_path, command, sweep, networks):
    flags = ["--output", str(tmp_path / "ray"), "--seeds=2", "--ray"]
    ran = subprocess.run([*command, *flags], env=cluster, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert cluster["RAY_ADDRESS"] in ran.stderr
    assert networks(tmp_path / "ray") == networks(sweep(tmp_path / "local", seeds=2))
