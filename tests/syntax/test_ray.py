import subprocess


def test_a_cluster_gives_the_same_weights_as_one_process(
    cluster, tmp_path, command, sweep, networks
):
    cluster.add_node()
    flags = ["--output", str(tmp_path / "ray"), "--seeds=2", "--ray"]
    ran = subprocess.run(
        [*command, *flags], env=cluster.environment, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert cluster.address in ran.stderr
    assert networks(tmp_path / "ray") == networks(sweep(tmp_path / "local", seeds=2))
