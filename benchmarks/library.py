"""How fast a library of sheets is searched, on the first keystroke and on later ones."""

import json
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from gambeson.table.library import SheetLibrary

SHEETS_IN_A_FOLDER = 50
FILLER = "x" * 40_000  # so that a file is as large as a real sheet


def fill(folder, count):
    """Write this many sheets into subfolders. No character has the name of his file."""
    for number in range(count):
        path = folder / f"book {number // SHEETS_IN_A_FOLDER}" / f"monster {number}.gcs"
        path.parent.mkdir(exist_ok=True)
        sheet = {"version": 5, "profile": {"name": f"Orc Warrior {number}"}, "notes": FILLER}
        path.write_text(json.dumps(sheet))


def milliseconds_to_search(library, words):
    start = perf_counter()
    library.search(words)
    return 1e3 * (perf_counter() - start)


def searches(repeats):
    """Time the first search of a library, the reading of all its names, and the searches after that."""
    figures = {}
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            fill(Path(folder), count)
            library, start = SheetLibrary(Path(folder)), perf_counter()
            figures[f"library_{count}_first_key_ms"] = milliseconds_to_search(library, "o")
            library.start_scan().join()
            figures[f"library_{count}_all_names_ms"] = 1e3 * (perf_counter() - start)
            assert library.search(f"orc warrior {count - 1}")[0].file_name == f"monster {count - 1}.gcs"
            later = [milliseconds_to_search(library, words) for words in ("o", "orc", "orc w 7") * repeats]
            figures[f"library_{count}_later_key_ms"] = median(later)
    return figures


if __name__ == "__main__":
    print(json.dumps({name: round(value) for name, value in searches(9).items()}, indent=2))
