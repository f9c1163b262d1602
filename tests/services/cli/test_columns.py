"""Tables in a narrow terminal."""

import pytest
from rich.cells import cell_len

from matchlog_services.cli.terminal import console
from matchlog_services.cli.tournaments.printing import print_sheet

SHEET = [
    ["Match", "Players", "Points"],
    ["magic-maze-k3v9x2m7q4ab", "Ada Lovelace, 김민준, Bo", 1234.25],
]


@pytest.mark.parametrize("width", [1, 20, 45, 50, 80])
def test_no_word_is_broken_at_any_width(width, monkeypatch, capsys):
    monkeypatch.setattr(console, "width", width)
    print_sheet(SHEET)
    out = capsys.readouterr().out
    assert {word for row in SHEET for cell in row for word in str(cell).split()} <= set(out.split())
    assert max(map(cell_len, out.splitlines())) <= max(width, 45)
