"""Looks for time that grows faster than the input, by repeating a piece of a seed many times."""

import os
import random
import re

from tests.fuzz import findings

_TOKEN = re.compile(rb"\w+|\s|.", re.DOTALL)
_SIZES = (3_000, 12_000, 48_000, 192_000)
# Four times the input may take this many times as long. Quadratic work takes 16.
_GROWTH = 9
# A time below the first is not looked into, and one below the second is not a finding.
_QUICK_SECONDS, _SLOW_SECONDS = 0.006, 0.5


def fuzz(name, target, seconds):
    runs = 0
    while sum(os.times()[:4]) < seconds:
        seed = random.choice(target.seeds)
        _measure(name, target.run, seed, _pump(seed.data))
        runs += 1
    print(f"{name}: {runs} inputs", flush=True)


def _pump(data):
    """Cuts a text into five parts. The second is to be repeated, and so is the fourth, as nesting needs."""
    tokens = _TOKEN.findall(data) or [b" "]
    start = random.randrange(len(tokens))
    end = start + random.choice([1, 1, 2, 2, 3, 4, 6, 10, 20])
    later = end + random.randint(0, 8)
    last = later + random.choice([0, 0, 0, 1, 2])
    cuts = [0, start, end, later, last, random.choice([last, None, None])]
    return [b"".join(tokens[cut : cuts[at + 1]]) for at, cut in enumerate(cuts[:-1])]


def _measure(name, run, seed, parts):
    head, piece, middle, closing, tail = parts
    limit = 2
    for size in _SIZES:
        count = size // len(piece + closing)
        pumped = seed._replace(data=head + piece * count + middle + closing * count + tail)
        seconds, error = findings.attempt(run, pumped, max(limit, _SLOW_SECONDS))
        if error:
            note = f"{head[-60:]} + {piece} * {count} + {middle} + {closing} * {count} + {tail[:30]}"
            return findings.keep(name, pumped, error, f"{note}, after {seconds:.1f} s")
        # Growth by six may be the start of something quadratic.
        if seconds < _QUICK_SECONDS or (size > _SIZES[0] and seconds < limit * 6 / _GROWTH):
            return None
        limit = seconds * _GROWTH
