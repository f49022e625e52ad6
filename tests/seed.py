"""The seed of every test that draws at random. It is fixed, except in the long mode; TEST_SEED sets it."""

import os
import secrets

_VARIABLE = "TEST_SEED"


def seed():
    return int(os.environ.get(_VARIABLE, 0))


def draw_new_seed():
    """Picks a seed, unless one was asked for. The processes of a parallel run inherit it."""
    os.environ.setdefault(_VARIABLE, str(secrets.randbelow(10**9)))


def how_to_repeat():
    return f"The seed is {seed()}. To repeat this run, set {_VARIABLE}={seed()}."
