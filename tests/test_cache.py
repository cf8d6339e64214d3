"""The cache of readings changes how long loading takes, and nothing else."""

import shutil
import zlib

import numpy as np

import mmcore
from mmcore import _core

# Each view has 32 files of precedents. The lemma view also has its uses, profiles and similarities,
# and the clause view has its uses backwards and forwards.
FINISHED_TABLES = 2 * 32 + 3 + 2


def seen(path, folder, *, split=None, max_bytes=1 << 30):
    """What the policy is told about a late theorem, in both views."""
    database = mmcore.Database(path)
    cache, label = folder and (folder, max_bytes), database.theorems()[-3]
    library = _core.Library(database._core, None, database.theorems(split), 2, True, cache)
    return library.decisions(label, 64, 9, 0), library.clause_decisions([(label, None)], 64, 9, 0)


def test_a_cold_warm_damaged_or_unwritable_cache_gives_the_same(databases, tmp_path):
    nf, folder = databases / "nf.mm", tmp_path / "readings"
    expected = seen(nf, None)
    np.testing.assert_equal(seen(nf, folder), expected)
    np.testing.assert_equal(seen(nf, folder), expected)
    first, second, third, fourth, *_ = contents = sorted(folder.iterdir())
    sound = [path.read_bytes() for path in contents]
    first.write_bytes(b"")
    second.write_bytes(sound[1][:-8])
    third.write_bytes(sound[2][:99] + b"?" + sound[2][100:])
    shutil.copy(contents[-1], fourth)
    np.testing.assert_equal(seen(nf, folder), expected)
    assert [path.read_bytes() for path in contents] == sound
    np.testing.assert_equal(seen(nf, first / "below a file"), expected)
    np.testing.assert_equal(seen(nf, folder, split="train"), seen(nf, None, split="train"))


def test_an_edit_outdates_only_what_follows_it_and_the_size_is_bounded(databases, write, tmp_path):
    text, folder = (databases / "nf.mm").read_text(), tmp_path / "readings"
    seen(write(text), folder)
    before = set(folder.iterdir())
    head, _, tail = text.rpartition(" $p ")
    seen(write(f"{head}  $p {tail}"), folder)
    assert len(before) > 20 + FINISHED_TABLES
    assert len(set(folder.iterdir()) - before) == 2 + FINISHED_TABLES
    seen(write(f" {text}"), folder, max_bytes=2_000_000)
    assert 0 < sum(path.stat().st_size for path in folder.iterdir()) <= 2_000_000


def test_the_files_change_only_with_the_number_of_their_format(databases, tmp_path):
    """If only the second value differs, raise `FORMAT` in `policy/readings.rs`."""
    seen(databases / "nf.mm", tmp_path)
    files = sorted(tmp_path.iterdir())
    names = zlib.crc32("".join(path.name for path in files).encode())
    contents = zlib.crc32(b"".join(path.read_bytes() for path in files))
    assert (names, contents) == (1942649702, 2445632590)
