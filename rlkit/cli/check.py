"""`rlkit check NAME`."""

from rlkit.checks.run import findings
from rlkit.cli.arguments import Parser
from rlkit.config.overrides import pairs_of
from rlkit.errors import RlkitError


def run(argv: list[str]) -> None:
    parser = Parser("check")
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("words", nargs="*", default=[])
    options, failures = parser.parse_args(argv), 0
    name = options.name.rpartition("=")[2]
    for finding in findings(name, pairs_of(options.words)):
        print(finding, flush=True)
        failures += finding.failed
    if failures:
        raise RlkitError(f"{name} fails {failures} check{'s' * (failures > 1)}.")
    print(f"{name} keeps its contract.")
