"""Ray clusters that keep to the loopback interface.

`ray start` lets a second node join only if it may look for an address outside loopback, so the
nodes come from Ray's own cluster for tests.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

# It adds or kills a node for each line of its standard input, and ends with it.
CONTROLLER = """
import sys
from ray.cluster_utils import Cluster

node = dict(
    num_cpus=1, num_gpus=0, object_store_memory=200_000_000, node_ip_address="127.0.0.1",
    resources={"TPU": 0},  # or Ray may ask a metadata service how many there are
)
head = dict(node, include_dashboard=False, num_cpus=int(sys.argv[1]))
cluster = Cluster(True, head_node_args=head)
try:
    print("cluster:", cluster.address, flush=True)
    for line in sys.stdin:
        if line == "add\\n":
            latest = cluster.add_node(**node)
        else:
            cluster.remove_node(latest, allow_graceful=False)
        print("cluster: done", flush=True)
finally:
    cluster.shutdown()
"""


class Cluster:
    def __init__(self, controller, environment):
        self._controller = controller
        self.address = self._answer()
        assert self.address.startswith("127.0.0.1:")
        self.environment = environment | {"RAY_ADDRESS": self.address}

    def add_node(self):
        self._ask("add")

    def kill_latest_node(self):
        self._ask("kill")

    def _ask(self, order):
        print(order, file=self._controller.stdin, flush=True)
        assert self._answer() == "done"

    def _answer(self):
        answers = (line for line in self._controller.stdout if line.startswith("cluster: "))
        return next(answers, "cluster: ended").split()[1]


@pytest.fixture
def cluster(request):
    """One node with one core, or as many as the parameter says. Each added node has one."""
    pytest.importorskip("ray")
    # Ray puts sockets here, and pytest's own folders are too deep for a socket's path.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Without this file Ray asks cloud metadata services where it is, even with statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        environment = os.environ | {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            # Ray's workers would otherwise yield to the other tests, and take five times as long.
            "RAY_worker_niceness": "0",
            # On every system, this stops Ray from finding its address by a route to the internet.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }
        # Newer releases want a token, which goes into HOME. Older ones lack the command.
        token = [Path(sys.executable).with_name("ray"), "get-auth-token", "--generate"]
        subprocess.run(token, env=environment, capture_output=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", CONTROLLER, str(getattr(request, "param", 1))]
        with subprocess.Popen(command, env=environment, cwd=home, **pipes) as controller:
            yield Cluster(controller, environment)
