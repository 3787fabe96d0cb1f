"""Gives a Python port the listing's random numbers, and skips its sleeps.

Python imports a module of this name as it starts, and `verify` puts this one first on PYTHONPATH.
"""

import itertools
import os
import random
import sys
import time


def install(path: str) -> None:
    with open(path, encoding="ascii") as file:
        numbers = itertools.cycle([float(line) for line in file])
    log = os.open(path + ".taken", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    library = os.path.dirname(random.__file__)
    own_random = random.random

    def take(_self: object = None) -> float:
        caller = sys._getframe(1)
        while caller.f_back and caller.f_globals.get("__name__") in ("random", "secrets", __name__):
            caller = caller.f_back
        folder, name = os.path.split(caller.f_code.co_filename)
        # The standard library draws too, as `tempfile` does for its names.
        if folder.startswith(library) and "-packages" not in folder:
            return own_random()
        os.write(log, f"{name}:{caller.f_lineno}\n".encode(errors="replace"))
        return next(numbers)

    def below(_self: object, limit: int) -> int:
        return int(take() * limit)

    # randint, randrange, choice, uniform, shuffle and the rest are all built on these two.
    for generator in (random.Random, random.SystemRandom):
        for name, method in (("random", take), ("_randbelow", below)):
            setattr(generator, name, method)
    vars(random)["random"] = take
    vars(time)["sleep"] = lambda _seconds: None


install(os.environ["RETROBASIC_RND"])
