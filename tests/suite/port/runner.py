"""Runs many ports for the price of starting Python once.

Each line of stdin names a folder. Its port.py runs in a forked process, with the files "stdin",
"stdout" and "stderr" there for its streams, and its exit status is printed.
"""

import importlib
import os
import sys
import traceback


def run_port(folder: str) -> int:
    os.chdir(folder)
    for number, name in enumerate(["stdin", "stdout", "stderr"]):
        os.dup2(os.open(name, os.O_RDWR | os.O_CREAT), number)
    sys.stdin = os.fdopen(0, encoding="utf-8")
    try:
        with open("port.py", encoding="utf-8") as file:
            code = compile(file.read(), "port.py", "exec")
        exec(code, {"__name__": "__main__"})  # noqa: S102
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else int(bool(ending.code))
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


for module in ["array", "dataclasses", "decimal", "pathlib", "random", "re", "signal",  "typing"]:
    importlib.import_module(module)
for line in sys.stdin:
    if os.fork() == 0:
        os._exit(run_port(line.rstrip("\n")))
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
