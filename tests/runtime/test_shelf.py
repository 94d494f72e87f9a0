import pytest
from msgspec import msgpack

from refwright.runtime.cache import Cache


def saved(folder, values, used=()):
    """Opens the shelf anew, stores some values, and saves it as the end of a build does."""
    cache = Cache(folder)
    shelf = cache.shelf("words", str)
    for key in used:
        shelf.get(key)
    for key, value in values.items():
        shelf.put(key, msgpack.encode(value))
    cache.prune()
    cache.save()
    return {path.name: path for path in folder.glob("*/words*")}


def read(folder):
    shelf = Cache(folder).shelf("words", str)
    return {key: value for key in list(shelf) if (value := shelf.get(key))}


MANY = {f"key{number}": f"value {number} " * 20 for number in range(20)}


def test_a_small_change_leaves_the_main_file_alone(tmp_path):
    before = saved(tmp_path, MANY)["words"].read_bytes()
    files = saved(tmp_path, {"key1": "other", "new": "added"}, used=MANY)
    assert (sorted(files), files["words"].read_bytes()) == (["words", "words.recent"], before)
    assert read(tmp_path) == MANY | {"key1": "other", "new": "added"}


def test_the_files_do_not_grow_with_the_edits(tmp_path):
    size = saved(tmp_path, MANY)["words"].stat().st_size
    for number in range(60):
        files = saved(tmp_path, {f"edit{number}": "text " * 40}, used=MANY)
        assert sum(path.stat().st_size for path in files.values()) < 1.5 * size
    assert read(tmp_path).items() >= {*MANY.items(), ("edit59", "text " * 40)}


def test_values_that_are_no_longer_used_leave_the_disk(tmp_path):
    saved(tmp_path, MANY)
    saved(tmp_path, {}, used=["key3"])
    assert read(tmp_path) == {"key3": MANY["key3"]}


def test_a_damaged_value_is_missing_and_the_others_stay(tmp_path):
    path = saved(tmp_path, MANY)["words"]
    path.write_bytes(path.read_bytes().replace(b"value 7 ", b"lying 7 ", 1))
    assert read(tmp_path).keys() == MANY.keys() - {"key7"}


@pytest.mark.parametrize("main", [{"key1": "of another build"}, {}])
def test_a_recent_file_counts_only_beside_its_own_main_file(tmp_path, main):
    saved(tmp_path / "one", MANY)
    files = saved(tmp_path / "one", {"key1": "recent"}, used=MANY)
    other = saved(tmp_path / "two", main)
    files["words"].write_bytes(other["words"].read_bytes() if main else b"")
    assert read(tmp_path / "one") == main
