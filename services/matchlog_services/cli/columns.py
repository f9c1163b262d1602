"""Prints a table at any terminal's width without breaking an id, a number or another word."""

from rich.table import Table
from rich.text import Text

from matchlog_services.cli.terminal import console

_UNBOUNDED_COLUMNS = 1 << 16


def print_table(table: Table) -> None:
    """Cells wrap between words. A table that is still too wide runs past the terminal's edge."""
    roomy = console.options.update_width(_UNBOUNDED_COLUMNS)
    shortest, widths = [], []
    for column in table.columns:
        sizes = [console.measure(cell, options=roomy) for cell in (column.header, *column.cells)]
        shortest.append(max(size.minimum for size in sizes))
        widths.append(max(size.maximum for size in sizes))
    for _ in range(console.measure(table, options=roomy).maximum - console.width):
        if spare := [index for index, width in enumerate(widths) if width > shortest[index]]:
            widths[max(spare, key=widths.__getitem__)] -= 1
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for line in console.render_lines(table, roomy, pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text, soft_wrap=True)
