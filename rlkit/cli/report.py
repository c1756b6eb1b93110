"""`rlkit report DIR`."""

from rlkit.cli.arguments import Parser
from rlkit.cli.saved import opened
from rlkit.display.extra import require_report_extra
from rlkit.storage.files import write_text
from rlkit.sweeps.plan import is_sweep
from rlkit.sweeps.summary import Summary


def run(argv: list[str]) -> None:
    parser = Parser("report").with_folder()
    options = parser.parse_args(argv)
    require_report_extra("A report")
    from rlkit.display.report.run_report import run_page
    from rlkit.display.report.sweep_report import sweep_page

    if is_sweep(options.folder):
        if options.words:
            parser.error("a sweep's report takes no settings")
        page = sweep_page(Summary(options.folder))
    else:
        with opened(options.folder, options.words) as saved:
            page = run_page(saved)
    file = options.folder / "report.html"
    write_text(file, page)
    print(f"Saved in {file}. Open it in a browser:\n  {file.resolve().as_uri()}")
