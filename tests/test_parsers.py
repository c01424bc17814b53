"""Every reader of files, on files as people save them and on damaged ones."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defilade import DefiladeError
from tests.sample_files import READERS, TEXT_READERS, sample

SAVINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n \n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}
TOKENS = [
    b"nan",
    b"inf",
    b"-1",
    b"0",
    b"1e999",
    b"9" * 30,
    b"\xff\xfe",
    b"\0",
    *b'{ } [ ] , " = . /'.split(),
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(TOKENS) | st.binary(max_size=4)),
    min_size=1,
    max_size=4,
)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", TEXT_READERS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, kind, saving):
    plain, other = tmp_path / "plain.txt", tmp_path / "mes défilés (2).txt"
    plain.write_bytes(sample(kind))
    other.write_bytes(SAVINGS[saving](sample(kind).decode()))
    assert READERS[kind](other) == READERS[kind](plain)


@pytest.mark.parametrize("kind", READERS)
@settings(max_examples=120)
@given(edits=EDITS)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path_factory, kind, edits):
    data, path = bytearray(sample(kind)), tmp_path_factory.getbasetemp() / f"damaged-{kind}.txt"
    for where, length, insert in edits:
        start = int(where * len(data))
        data[start : start + length] = insert
    path.write_bytes(data)
    with suppress(DefiladeError):
        assert READERS[kind](path) is not None
