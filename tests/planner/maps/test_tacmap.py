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
    np.testing.assert_equal(dict(again.scores), dict(world.scores))
    np.testing.assert_equal(dict(again.link_scores), dict(world.link_scores))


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
        saved, tmp_path / "b.tacmap", "tacmap.json", lambda _: json.dumps({"format": 3})
    )
    with pytest.raises(DefiladeError, match=r"format 3.*Upgrade"):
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


def zipped_again(source, target, names, compression=zipfile.ZIP_STORED, extras=()):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", compression) as new:
        for extra in extras:
            new.writestr(extra, b"")
        for member in sorted(old.namelist(), reverse=True):
            for name in names(member):
                new.writestr(name, old.read(member))
    return target


ZIPPERS = {
    "folder entries": {"names": lambda name: [name], "extras": ["sight/", "scores/"]},
    "Explorer": {"names": lambda name: [f"test/{name}"], "extras": ["test/scores/Thumbs.db"]},
    "Finder": {
        "names": lambda name: [f"my map/{name}"],
        "extras": ["my map/", "my map/scores/.DS_Store", "__MACOSX/my map/._tacmap.json"],
    },
    "PowerShell": {"names": lambda name: [f"test/{name}".replace("/", "\\")]},
    "from a dot": {"names": lambda name: [f"./{name}"]},
    "bzip2": {"names": lambda name: [name], "compression": zipfile.ZIP_BZIP2},
    "LZMA": {"names": lambda name: [name], "compression": zipfile.ZIP_LZMA},
}


@pytest.mark.parametrize("zipper", ZIPPERS)
def test_map_that_was_unzipped_and_zipped_again_comes_back_whole(saved, tmp_path, zipper):
    again = load_map(zipped_again(saved, tmp_path / "again.zip", **ZIPPERS[zipper]))
    save_map(again, tmp_path / "again.tacmap")
    assert (tmp_path / "again.tacmap").read_bytes() == saved.read_bytes()


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (lambda name: [f"a/{name}", f"b/{name}"], "holds 2 maps"),
        (lambda name: [] if "visibility" in name else [name], "visibility.npy is missing"),
    ],
)
def test_zip_that_is_not_one_whole_map_is_refused(saved, tmp_path, names, cause):
    with pytest.raises(DefiladeError, match=cause):
        load_map(zipped_again(saved, tmp_path / "again.zip", names))
