"""The part of a large board that fits the screen."""

from rlkit.contracts.picture import Grid


def size_of(grid: Grid) -> tuple[int, int]:
    return len(grid.rows), max(map(len, grid.rows), default=0)


def _first(focus: int, size: int, room: int) -> int:
    """The window moves in jumps, so that the board does not slide under the agent at every step."""
    jump = max(room // 2, 1)
    return max(0, min(focus // jump * jump - room // 4, size - room))


def window(grid: Grid, most_rows: int, most_columns: int) -> Grid:
    height, width = size_of(grid)
    if height <= most_rows and width <= most_columns:
        return grid
    row, column = grid.focus or (0, 0)
    top, left = _first(row, height, most_rows), _first(column, width, most_columns)
    rows = [cells[left : left + most_columns] for cells in grid.rows[top : top + most_rows]]
    place = f"rows {top + 1}-{top + len(rows)}, columns {left + 1}-{min(left + most_columns, width)}"
    return Grid(rows, "; ".join(filter(None, (place, grid.caption))), grid.focus and (row - top, column - left))
