#!/usr/bin/env python3
"""Build retrobasic and time it against Lua. docs/performance.md has the method and the figures.

Needs lua5.4, luajit and GNU time. Name parts to run only those: tuned, unseen, records, start,
growth.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
BINARY = HERE.parent.parent / "target/release/retrobasic"
Command = Sequence[str | Path]


def cpu_seconds(command: Command) -> float:
    """User and system time for one run, with its output going into a pipe."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def words_printed(command: Command) -> list[bytes]:
    return subprocess.run(command, check=True, capture_output=True).stdout.split()


def best_of(rounds: int, *commands: Command) -> list[float]:
    """The least time for each command. They take turns, so that all meet the same load."""
    times = [[cpu_seconds(command) for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def compare(folder: Path) -> None:
    ratios = []
    for listing in sorted(folder.glob("*.bas")):
        ours: Command = [BINARY, listing]
        peer: Command = ["luajit", "-joff", listing.with_suffix(".lua")]
        if words_printed(ours) != words_printed(peer):
            sys.exit(f"{listing.name} and its Lua version print different checksums")
        basic, lua = best_of(11, ours, peer)
        ratios.append(basic / lua)
        print(f"{listing.stem:10} {basic:.3f} s, {ratios[-1]:.2f} of luajit -joff", flush=True)
    print(f"geometric mean {geometric_mean(ratios):.2f}")


def tuned(_: Path) -> None:
    compare(HERE)


def unseen(_: Path) -> None:
    compare(HERE / "unseen")


def records(_: Path) -> None:
    together: Command = [BINARY, HERE / "records/records.bas"]
    apart: Command = [BINARY, HERE / "records/arrays.bas"]
    if words_printed(together) != words_printed(apart):
        sys.exit("the records and the arrays give different checksums")
    ours, peer = best_of(11, together, apart)
    print(f"an array of records: {ours:.3f} s, {ours / peer:.2f} of an array for each field")


def pair(folder: Path, basic: str, lua: str) -> tuple[Command, Command]:
    (folder / "a.bas").write_text(basic)
    (folder / "a.lua").write_text(lua)
    return [BINARY, folder / "a.bas"], ["lua5.4", folder / "a.lua"]


def start(folder: Path) -> None:
    ours, peer = pair(folder, '10 PRINT "HI"\n', 'print("HI")\n')
    basic, lua = best_of(500, ours, peer)
    report = subprocess.run(["time", "-f", "%M", *ours], check=True, capture_output=True)
    megabytes = int(report.stderr) / 1024
    print(f"one line: {basic * 1000:.2f} ms, {basic / lua:.2f} of lua5.4, {megabytes:.1f} MB")


def long_program(lines: int) -> tuple[str, str]:
    """Arithmetic, a test, a string and output in turn, in BASIC and in Lua."""
    forms = [
        ("A=A+{n}*2-B", "A=A+{n}*2-B"),
        ("IF A>{n} THEN B=A/3", "if A>{n} then B=A/3 end"),
        ('C$="ROOM {n}"', 'C="ROOM {n}"'),
        ("PRINT C$;{n}", "print(C,{n})"),
    ]
    rows = [(n, *forms[n % len(forms)]) for n in range(lines)]
    basic = "".join(f"{n + 1} {form.format(n=n)}\n" for n, form, _ in rows)
    return basic, "A,B=0,0\n" + "".join(form.format(n=n) + "\n" for n, _, form in rows)


def growth(folder: Path) -> None:
    for lines in 6_000, 60_000:
        ours, peer = pair(folder, *long_program(lines))
        basic, lua = best_of(7, ours, peer)
        print(f"{lines} lines: run {basic * 1000:.0f} ms, {basic / lua:.2f} of lua5.4", end="")
        for tool in "check", "renum", "port --to python", "port --to rust":
            (seconds,) = best_of(3, [BINARY, *tool.split(), folder / "a.bas"])
            print(f"; {tool} {seconds * 1000:.0f} ms", end="")
        print()
    loop = '10 FOR I=1 TO 1E6:PRINT "LINE";I:NEXT\n'
    basic, lua = best_of(3, *pair(folder, loop, 'for i=1,1000000 do io.write("LINE ",i," \\n") end'))
    print(f"a million PRINT lines: {basic * 1000:.0f} ms, {basic / lua:.2f} of lua5.4")


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=HERE, check=True)
    with tempfile.TemporaryDirectory() as folder:
        for part in tuned, unseen, records, start, growth:
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part(Path(folder))


if __name__ == "__main__":
    main()
