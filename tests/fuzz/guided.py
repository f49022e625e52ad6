"""Fuzzes one target with atheris, which keeps the inputs that reach new code."""

import importlib
import os
import pkgutil
import random
import re
import sys

import atheris

import graphify
from tests.fuzz import findings

_MAX_BYTES = 8192
# No input of that size needs this long, even in instrumented code.
_HANG_SECONDS = 4
_TOKEN = re.compile(rb"\w+|\s+|.", re.DOTALL)


def instrument():
    """Imports all of graphify so that it reports its coverage. Each target's process inherits that."""
    with atheris.instrument_imports(include=["graphify"], enable_loader_override=False):
        for module in pkgutil.walk_packages(graphify.__path__, "graphify."):
            if module.name != "graphify.__main__":
                importlib.import_module(module.name)


def fuzz(name, target, seconds):
    """Ends the process after that many CPU seconds. An input's first two bytes choose its seed's project."""
    corpus = findings.HOME / "corpus" / re.sub(r"\W", "-", name)
    corpus.mkdir(parents=True, exist_ok=True)
    seeds, runs = target.seeds, 0
    # The seeds come in as mutations, since running all of them first could take the whole time.
    untried = random.sample(range(len(seeds)), len(seeds))

    def mutate(data, max_size, number):
        chance = random.Random(number)
        if len(data) < 2 or chance.random() < 0.1:
            index = untried.pop() if untried else chance.randrange(len(seeds))
            data = index.to_bytes(2) + seeds[index].data
        head, text = data[:2], data[2:max_size]
        for _ in range(chance.randint(1, 4)):
            if chance.random() < 0.3:
                text = atheris.Mutate(text, max_size)
            else:
                text = _change_tokens(text, chance.choice(seeds).data, chance)
        return (head + text)[:max_size]

    def run(data):
        nonlocal runs
        seed = seeds[int.from_bytes(data[:2]) % len(seeds)]._replace(data=data[2:])
        if error := findings.attempt(target.run, seed, _HANG_SECONDS)[1]:
            findings.keep(name, seed, error)
        runs += 1
        if sum(os.times()[:4]) > seconds:
            print(f"{name}: {runs} inputs", flush=True)
            os._exit(0)

    options = [f"-max_len={_MAX_BYTES}", "-len_control=0", "-timeout=120", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *options], run, custom_mutator=mutate)
    atheris.Fuzz()


def _change_tokens(text, other, chance):
    """Replaces a few tokens by nothing, or by some of this text or of another seed."""
    tokens = _TOKEN.findall(text)
    source = chance.choice([[], tokens, _TOKEN.findall(other), _TOKEN.findall(other)])
    start, taken = chance.randint(0, len(tokens)), chance.randint(0, len(source))
    dropped = chance.choice([0, 0, 1, 1, 1, 2, 3, 8, len(tokens)])
    tokens[start : start + dropped] = source[taken : taken + chance.choice([1, 1, 1, 2, 3, 5, 12, 40])]
    return b"".join(tokens)
