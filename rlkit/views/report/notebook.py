"""A run as a notebook shows it."""

from rlkit.runs.run import Run
from rlkit.views.extra import has_report_extra


def notebook_html(run: Run) -> str | None:
    """None makes the notebook fall back on plain text."""
    if not has_report_extra():
        return None
    from rlkit.views.report.run_report import run_card

    return run_card(run)
