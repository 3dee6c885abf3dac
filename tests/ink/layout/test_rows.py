from rbf_desktop.ink.layout.rows import find_rows
from rbf_desktop.ink.pieces import Box


def test_rows_may_climb():
    boxes = [
        Box(70 * i, top - 22 * i, 70 * i + 50, top - 22 * i + 100)
        for top in (0, 150)
        for i in range(8)
    ]
    assert [sorted(row) for row in find_rows(boxes)] == [list(range(8)), list(range(8, 16))]
