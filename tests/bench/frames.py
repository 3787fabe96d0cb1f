#!/usr/bin/env python3
"""frames.py [RETROBASIC]: the processor time of one frame of frames/sprites.bas, on a terminal."""

import os
import pty
import resource
import subprocess
import sys
import termios
from pathlib import Path

HERE = Path(__file__).resolve().parent
FRAMES = 600


def main() -> int:
    binary = (
        sys.argv[1]
        if len(sys.argv) > 1
        else HERE.parent.parent / "target/release/retrobasic"
    )
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    game = subprocess.Popen(
        [binary, HERE / "frames/sprites.bas", str(FRAMES)],
        stdin=theirs,
        stdout=theirs,
        env=os.environ | {"TERM": "xterm-256color"},
    )
    os.close(theirs)
    sent = 0
    try:
        while more := os.read(ours, 1 << 16):
            sent += len(more)
    except OSError:  # Linux says so when the other end has closed.
        pass
    status = game.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = (usage.ru_utime + usage.ru_stime) / FRAMES
    print(
        f"{seconds * 1000:.2f} ms a frame, {seconds * 60:.0%} of 1/60 s; {sent // FRAMES} bytes"
    )
    return status


if __name__ == "__main__":
    sys.exit(main())
