"""Searching a folder of sheets."""

import json
import os

import pytest

from gambeson import limits
from gambeson.errors import BadInput, NotFound
from gambeson.table import library as library_module
from gambeson.table.library import SheetLibrary


@pytest.fixture(autouse=True)
def whole_scans(monkeypatch):
    """Have each search wait for its scan, however busy the machine is."""
    monkeypatch.setattr(library_module, "_SECONDS_TO_WAIT", None)


def put(folder, path, text=None, **profile):
    file = folder / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"profile": profile}) if text is None else text, encoding="utf-8")
    return file


def names(library, words, **how):
    return [sheet.name for sheet in library.search(words, **how)]


def test_the_closest_name_comes_first(tmp_path):
    for number, name in enumerate(["Sorcerer", "Giant Orchid", "Orchid", "Orc Warrior", "Orc", "Troll"]):
        put(tmp_path, f"{number}.gcs", name=name)
    put(tmp_path, "Orcs/a.gcs", name="Ug")
    library = SheetLibrary(tmp_path)
    assert names(library, "ORC") == ["Orc", "Orc Warrior", "Orchid", "Giant Orchid", "Sorcerer", "Ug"]
    assert names(library, "orc", most=2) == ["Orc", "Orc Warrior"]
    assert names(library, "war, orc") == ["Orc Warrior"]
    assert names(library, " ") == names(SheetLibrary(None), "orc") == []


@pytest.mark.parametrize("words", ["eowyn", "ÉOW", "bjorn", "obrien", "shield maiden", "heroes"])
def test_a_sheet_is_found_by_character_file_or_folder(tmp_path, words):
    file = put(tmp_path, "Heroes/North/shield_maiden.GCS", name="Éowyn Bjørn O'Brien")
    library = SheetLibrary(tmp_path)
    (sheet,) = library.search(words)
    assert sheet.folder == "Heroes / North"
    assert sheet.id.isalnum()
    assert SheetLibrary(tmp_path).read(sheet.id) == (file.name, file.read_bytes())  # also after a restart


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.gcs", '{"profile": {"player_name": "Sam", "title": "Tom & Co"}, "traits": [{"name": "Luck"}]}'),
        ("a.json", '{"name": "Tom & Co", "type": "character"}'),
        ("a.toml", '# A pair\nname = "Tom & Co"\n[[weapon]]\nname = "Axe"'),
        ("a.gca5", "<author><name>GCA</name></author><name>Tom &amp; Co</name>\n<player>Sam</player>"),
    ],
)
def test_each_format_gives_its_name(tmp_path, file, text):
    put(tmp_path, file, text)
    assert names(SheetLibrary(tmp_path), "tom") == ["Tom & Co"]


def test_files_that_are_added_changed_or_deleted_are_noticed(tmp_path):
    library = SheetLibrary(tmp_path)
    assert library.has_unread_names
    assert names(library, "orc") == []
    assert not library.has_unread_names
    put(tmp_path, "new/a.gcs", name="Orc")
    assert names(library, "orc") == ["Orc"]
    file = put(tmp_path, "new/a.gcs", name="Orc Chief")
    (sheet,) = library.search("chief")
    file.unlink()
    with pytest.raises(NotFound, match="no longer in your library"):
        library.read(sheet.id)
    assert names(library, "orc") == []


def test_bad_and_huge_files_do_not_stop_a_search(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 100)
    (tmp_path / "orc binary.gcs").write_bytes(bytes(range(256)))
    put(tmp_path, "orc cut.gcs", '{"profile": {"name": "\\q"')
    put(tmp_path, "orc empty.gcs", "")
    put(tmp_path, ".trash/orc.gcs")
    library = SheetLibrary(tmp_path)
    assert names(library, "orc") == ["Orc Cut", "Orc Empty", "Orc Binary"]
    with pytest.raises(BadInput, match="larger than the limit of 100 bytes"):
        library.read(library.search("binary")[0].id)


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_nothing_outside_the_folder_is_found_or_read(tmp_path):
    folder, outside = tmp_path / "library", put(tmp_path, "private/orc.gcs", name="Orc Secret")
    inside = put(folder, "monsters/orc.gcs", name="Orc")
    (folder / "loop").symlink_to(folder)
    (folder / "out").symlink_to(outside.parent)
    (folder / "orc link.gcs").symlink_to(outside)
    os.mkfifo(folder / "orc pipe.gcs")
    library = SheetLibrary(folder)
    (sheet,) = library.search("orc")
    inside.unlink()
    inside.parent.rmdir()
    inside.parent.symlink_to(outside.parent)
    for token in (sheet.id, str(outside), "../private/orc.gcs"):
        with pytest.raises(NotFound):
            library.read(token)


def test_past_the_limit_the_nearest_folders_are_searched(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LIBRARY_SHEETS", 1)
    put(tmp_path, "deep/a.gcs", name="Deep Orc")
    put(tmp_path, "b.gcs", name="Orc")
    library = SheetLibrary(tmp_path)
    assert names(library, "orc") == ["Orc"]
    assert library.is_cut_short


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(BadInput, match=r"There is no folder .*nowhere"):
        SheetLibrary(tmp_path / "nowhere")
