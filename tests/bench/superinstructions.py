#!/usr/bin/env python3
"""Choose the rows of interpreter/vm/fast/superinstructions.rs, and write them there.

It runs the tuning benchmarks, the programs in samples/ and any listings that are named, in a build
that prints each primitive. Then it takes one row after another, each time the one that saves the
most dispatches, until the best saves little. It never looks at unseen/.
"""

import heapq
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TABLE = ROOT / "interpreter/vm/fast/superinstructions.rs"
TARGET = ROOT / "target/traced"

RUNS_PER_PROGRAM = 40_000
LONGEST_ROW = 8
# A row that fewer programs use is fitted to them.
FEWEST_PROGRAMS = 3
# A row must save this share of one program's primitives, or as much in all.
LEAST_SAVING = 0.028
# Most found listings wait for replies more than they compute, so each counts for less.
WEIGHT_OF_FOUND = 0.2
REPLIES = "1\n2\nYES\n3\n5\nNO\n1,1\n" * 200

# The primitives from one jump that is taken to the next.
Run = tuple[str, ...]


def trace(listing: Path) -> Counter[Run]:
    command = ["timeout", "10", str(TARGET / "debug/retrobasic"), "--seed", "1", str(listing)]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as replies:
        replies.write(REPLIES)
        replies.seek(0)
        with subprocess.Popen(
            command,
            env=os.environ | {"RETROBASIC_DATA": folder},
            stdin=replies,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            errors="replace",
        ) as process:
            lines = islice(process.stdout or [], RUNS_PER_PROGRAM)
            runs = Counter(tuple(re.findall(r" @([a-z_2]+)", line)) for line in lines)
            process.terminate()
    return runs


def dispatches(run: Run, rows: set[Run]) -> int:
    """The fewest rows and single primitives that make up a run, as the machine finds them."""
    fewest = [0]
    for end in range(1, len(run) + 1):
        starts = range(max(0, end - LONGEST_ROW), end - 1)
        fewest.append(1 + min([fewest[-1], *(fewest[at] for at in starts if run[at:end] in rows)]))
    return fewest[-1]


def choose(shares: dict[Run, float], users: dict[Run, set[Path]]) -> set[Run]:
    holders: dict[Run, list[Run]] = defaultdict(list)
    programs: dict[Run, set[Path]] = defaultdict(set)
    for run in shares:
        spans = ((at, at + size) for size in range(2, LONGEST_ROW + 1) for at in range(len(run)))
        for row in {run[start:end] for start, end in spans if end <= len(run)}:
            holders[row].append(run)
            programs[row] |= users[run]
    rows: set[Run] = set()
    costs = {run: share * len(run) for run, share in shares.items()}

    def cost(runs: list[Run], table: set[Run]) -> float:
        return sum(shares[run] * dispatches(run, table) for run in runs)

    def saving(row: Run) -> float:
        runs = holders[row]
        if row in rows:
            return cost(runs, rows - {row}) - sum(costs[run] for run in runs)
        return sum(costs[run] for run in runs) - cost(runs, rows | {row})

    def toggle(row: Run) -> None:
        rows.symmetric_difference_update({row})
        costs.update({run: cost([run], rows) for run in holders[row]})

    candidates = {row for row in holders if len(programs[row]) >= FEWEST_PROGRAMS}
    # Taking a row mostly lowers the saving of others, so only the leader's is measured again. As it
    # can also raise one, there are several rounds.
    for _ in range(3):
        queue = [(-saving(row), row) for row in candidates - rows]
        heapq.heapify(queue)
        while queue and -queue[0][0] >= LEAST_SAVING:
            row = heapq.heappop(queue)[1]
            fresh = saving(row)
            if fresh >= max(LEAST_SAVING, -queue[0][0]):
                toggle(row)
            else:
                heapq.heappush(queue, (-fresh, row))
        for row in sorted(rows):
            if saving(row) < LEAST_SAVING:
                toggle(row)
    return rows


def main() -> None:
    subprocess.run(
        ["cargo", "build", "--quiet", "--target-dir", TARGET],
        cwd=ROOT,
        env=os.environ | {"RUSTFLAGS": "--cfg trace_primitives"},
        check=True,
    )
    weights = dict.fromkeys(map(Path, sys.argv[1:]), WEIGHT_OF_FOUND)
    weights |= dict.fromkeys(sorted([*HERE.glob("*.bas"), *HERE.glob("samples/*.bas")]), 1.0)
    shares: dict[Run, float] = defaultdict(float)
    users: dict[Run, set[Path]] = defaultdict(set)
    for listing, weight in weights.items():
        runs = trace(listing)
        total = max(10_000, sum(len(run) * count for run, count in runs.items()))
        for run, count in runs.items():
            if total / 1000 < len(run) * count:
                shares[run] += weight * count / total
                users[run].add(listing)
    rows = choose(shares, users)
    lines = "".join(f"    {' '.join(row)},\n" for row in sorted(rows))
    head = TABLE.read_text().partition("    superinstructions:\n")
    TABLE.write_text(f"{head[0]}{head[1]}{lines}}}\n")
    before, after = (sum(n * dispatches(run, some) for run, n in shares.items()) for some in (set(), rows))
    print(f"{len(rows)} rows, with {before / after:.2f} primitives to a dispatch")


if __name__ == "__main__":
    main()
