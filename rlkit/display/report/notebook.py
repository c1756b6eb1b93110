"""A run as a notebook shows it."""

from rlkit.display.extra import has_report_extra
from rlkit.runs.run import Run


def notebook_html(run: Run) -> str | None:
    """None makes the notebook fall back on plain text."""
    if not has_report_extra():
        return None
    from rlkit.display.report.run_report import run_card

    return run_card(run)
