import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from defilade import DefiladeError, load_map, save_map
from tests.support import built_in, two_ways


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "test.tacmap"
    save_map(two_ways(), path)
    return path


def with_member(source, target, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return target


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=True)
    return buffer.getvalue()


def test_map_comes_back_whole(tmp_path):
    world = built_in()
    save_map(world, tmp_path / "a.tacmap")
    again = load_map(tmp_path / "a.tacmap")
    assert (again.graph, again.origin) == (world.graph, world.origin)
    np.testing.assert_equal(vars(again.sight), vars(world.sight))
    np.testing.assert_equal(vars(again.geometry), vars(world.geometry))
    np.testing.assert_equal(again.scores, world.scores)
    np.testing.assert_equal(again.link_scores, world.link_scores)


def test_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.tacmap").write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(DefiladeError, match="No space left"):
        save_map(two_ways(), tmp_path / "a.tacmap")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("sight/points.npy", lambda _: npy(np.array([{"a": "pickle"}]))),
        ("sight/samples.npy", lambda old: npy(np.load(io.BytesIO(old)) + 10_000)),
        ("scores/visibility.npy", lambda old: npy(np.load(io.BytesIO(old)) * np.nan)),
        ("sight/bits.npy", lambda old: old[:-5]),
        ("sight/bits.npy", lambda old: old.replace(b"}", b" ", 1)),
        ("tacmap.json", lambda old: old.replace(b'"end":1', b'"end":999')),
    ],
)
def test_tampered_file_is_refused(saved, tmp_path, member, change):
    with pytest.raises(DefiladeError, match="damaged"):
        load_map(with_member(saved, tmp_path / "b.tacmap", member, change))


def test_newer_format_asks_for_an_upgrade(saved, tmp_path):
    newer = with_member(
        saved, tmp_path / "b.tacmap", "tacmap.json", lambda _: json.dumps({"format": 2})
    )
    with pytest.raises(DefiladeError, match=r"format 2.*Upgrade"):
        load_map(newer)


@given(st.floats(0, 0.999), st.integers(1, 255), st.booleans())
def test_cut_or_flipped_file_is_refused_or_reads_the_same(saved, where, flip, cut):
    data = bytearray(saved.read_bytes())
    data[int(where * len(data))] ^= flip
    damaged = saved.with_name("damaged.tacmap")
    damaged.write_bytes(data[: int(where * len(data))] if cut else data)
    try:
        world = load_map(damaged)
    except DefiladeError:
        return
    assert world.graph == two_ways().graph
    assert (world.scores.keys(), bool(world.geometry)) == (two_ways().scores.keys(), True)
