"""Time the package beside its peers, and everything else that a reader calls."""

import argparse
import shlex
import sys
import time

from . import book, calls, peers, playing, quality, report
from .races import Disagreement
from .timing import Options, Table

USUAL = {"peers": peers.TABLE, "calls": calls.TABLE, "demos": playing.TABLE}
SLOW = {"checks": book.CHECKS, "notebooks": book.NOTEBOOKS, "build": book.BUILD}
ON_REQUEST = {"browser": playing.BROWSER, "search": quality.SEARCH}
PEERS = ["scikit-learn", "rbms", "pgmpy"]


def main(arguments: list[str]) -> int:
    tables = USUAL | SLOW | ON_REQUEST
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help=f"rows, tables, or 'slow' (default: {' '.join(USUAL)})")
    add("--list", action="store_true", help="name the tables and their rows")
    add("--quick", action="store_true", help="a smoke test, whose figures mean nothing")
    add("--threads", type=int, choices=(1, 2), help="for the peers' table (default: both)")
    add("--processor-time", action="store_true", help="for a busy machine; one thread only")
    add("--write", action="store_true", help="put whole tables into docs/timings.md too")
    given = parser.parse_args(arguments)
    if given.list:
        print("\n".join(f"{name}: {' '.join(table.rows)}" for name, table in tables.items()))
        return 0
    names = set(given.names or USUAL)
    names = names - {"slow"} | (SLOW.keys() if "slow" in names else set())
    if unknown := names.difference(tables, *(table.rows for table in tables.values())):
        parser.error(f"there is no row or table {', '.join(sorted(unknown))}: see --list")
    if given.write and (given.quick or not names <= tables.keys()):
        parser.error("--write takes whole tables, at full size")
    if given.processor_time and given.threads == 2:
        parser.error("processor time adds up the threads: use it with one")
    threads = 1 if given.processor_time else given.threads
    clock = time.process_time if given.processor_time else time.perf_counter
    options = Options(given.quick, (threads,) if threads else (1, 2), clock)

    failures = 0
    for name, table in tables.items():
        if chosen := [row for row in table.rows if {name, row} & names]:
            packages = ["numpy", "torch", *(PEERS if name in ("peers", "search") else [])]
            about = report.provenance(f"{parser.prog} {shlex.join(arguments)}".strip(), packages)
            lines = measure(table, chosen, about, options)
            failures += lines is None
            if lines and given.write:
                report.write(name, lines)
    return 1 if failures else 0


def measure(table: Table, rows: list[str], about: str, options: Options) -> list[str] | None:
    """Print the rows as they finish. Returns all the lines, or None if a race was void."""
    lines, sound = [about, "", *report.heading(table.header)], True
    print("", *lines, sep="\n", flush=True)
    for row in rows:
        try:
            new = [report.line(cells) for cells in table.rows[row](options)]
        except Disagreement as error:
            print(f"{row}: {error}", file=sys.stderr)
            sound = False
            continue
        print("".join(f"{line}\n" for line in new), end="", flush=True)
        lines += new
    return lines if sound else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
