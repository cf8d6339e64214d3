"""The `mmcore` command. Its flags and exit statuses are public; these modules are not."""


def main() -> None:
    # Everything is imported here, so that an early Ctrl-C shows no traceback.
    try:
        from mmcore.cli.signals import ExitOnSignal

        signals = ExitOnSignal()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    with signals:
        import os

        # Nothing here needs NumPy's threads, and starting them takes a tenth of a second.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from mmcore.cli.program import run

        run()
