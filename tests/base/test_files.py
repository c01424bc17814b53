import errno
import os

import pytest

from defilade.base.errors import DefiladeError
from defilade.base.files import (
    check_writable,
    decode_text,
    open_to_append,
    replacing,
    write_or_keep_beside,
)
from tests.windows import forbid_new_files, hold_open


def write_new(path):
    with replacing(path) as file:
        file.write(b"new")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_bytes(b"old")
    return tmp_path / "table.csv"


def test_a_replaced_file_leaves_nothing_behind(table):
    assert write_or_keep_beside(write_new, table) == table
    assert contents(table.parent) == {"table.csv": b"new"}


def test_a_held_file_stays_and_the_error_names_it_the_cause_and_the_new_content(table, monkeypatch):
    hold_open(monkeypatch, "table.csv")
    with pytest.raises(DefiladeError, match="such as a spreadsheet, has it open") as caught:
        write_new(table)
    assert caught.value.code == "unwritable_file"
    assert str(table) in str(caught.value)
    assert str(table.with_name("table.new-1.csv")) in str(caught.value)
    assert contents(table.parent) == {"table.csv": b"old", "table.new-1.csv": b"new"}


def test_content_that_was_kept_earlier_is_not_overwritten(table, monkeypatch):
    table.with_name("table.new-1.csv").write_bytes(b"earlier")
    hold_open(monkeypatch, "table.csv")
    assert write_or_keep_beside(write_new, table) == table.with_name("table.new-2.csv")
    expected = {"table.csv": b"old", "table.new-1.csv": b"earlier", "table.new-2.csv": b"new"}
    assert contents(table.parent) == expected


def test_content_that_cannot_be_moved_at_all_stays_where_it_was_written(table, monkeypatch):
    def refuse(source, target):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "replace", refuse)
    kept_at = write_or_keep_beside(write_new, table)
    assert contents(table.parent) == {"table.csv": b"old", kept_at.name: b"new"}


def test_a_file_that_a_virus_scanner_holds_for_a_moment_is_replaced(table, monkeypatch):
    def refuse_once(source, target):
        monkeypatch.undo()
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "replace", refuse_once)
    write_new(table)
    assert contents(table.parent) == {"table.csv": b"new"}


def test_appending_to_a_held_file_says_why_it_fails(table, monkeypatch):
    hold_open(monkeypatch, "table.csv")
    with pytest.raises(DefiladeError, match=r"table\.csv: another program"):
        open_to_append(table)


@pytest.mark.parametrize("write", [check_writable, write_new, open_to_append])
def test_a_folder_that_takes_no_files_is_tried_once(write, tmp_path, monkeypatch):
    attempts = forbid_new_files(monkeypatch, tmp_path)
    with pytest.raises(DefiladeError, match=r"table\.csv: Permission denied"):
        write(tmp_path / "table.csv")
    assert len(attempts) == 1


TEXTS = {
    "one number": "24.5\n",
    "one accent": "[weights]\n'défilé' = 1\n",
    "punctuation": "# “Größe” costs 5 €\n",
    "colour codes": "BEG {Time 12.5}\nPLR {Id DM-Test.Bot1} {Name \x1bÿ\x01\x01Jürgen}\nEND\n" * 20,
    "a late accent": "v 0 0 0\n" * 100_000 + "# é\n",
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        *((mark, utf) for mark in ("", "\ufeff") for utf in ("utf-8", "utf-16-le", "utf-16-be")),
        ("", "cp1252"),
    ],
)
def test_text_is_read_in_every_encoding(name, mark, encoding):
    assert decode_text((mark + TEXTS[name]).encode(encoding)) == TEXTS[name]


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", ""),
        (b"a\r\nb\rc\r\r\nd\n\x1a", "a\nb\nc\nd\n"),
        ("cut short".encode("utf-16")[:-1], "cut shor\ufffd"),
        (b"# caf\xe9 \x81 is no letter\n", "# café \ufffd is no letter\n"),
    ],
)
def test_odd_line_ends_and_broken_characters_lose_no_other_text(data, text):
    assert decode_text(data) == text
