"""Reads the recorded transcripts, and compares results with them. The fixtures' README gives the format."""

import json
from collections import defaultdict
from typing import NamedTuple

from tests.released.checkout import read

# Programs branch on the values of these keys, so the values are recorded as well as their types.
_VOCABULARY = {
    *("change", "code", "comparison_policy", "confidence", "error", "event", "format", "gate", "kind"),
    *("level", "mode", "outcome", "relation", "runner", "severity", "stance", "state", "status", "tier"),
    *("trigger", "verdict", "hook", "ruleId", "type", "evidence_level"),
}


class Field(NamedTuple):
    """One type, or one value, that a key has."""

    # The way from the result to the object that has the key, such as `.calls[]`.
    owner: str
    key: str
    # The name of a type, or a value as JSON.
    holds: str

    @property
    def is_type(self):
        return self.holds.isalpha() and self.holds not in ("true", "false")


# Wrong results of the release, each with the value that is required in its place. The shop's one missing
# thing is the target of a link in a document, which is a broken link and no fault of its code.
_CORRECTED = {
    Field(owner, "kind", '"placeholder"'): Field(owner, "kind", '"broken_link"')
    for owner in (".warnings[]", ".broken_references[]")
}


class Step(NamedTuple):
    command: str
    status: int
    lines: list[str]
    fields: set[Field]


def steps_in(name):
    steps = []
    for line in read(name).splitlines():
        first, _, rest = line.partition(" ")
        if first == "$":
            steps.append(Step(rest, 0, [], set()))
        elif first == "exit":
            steps[-1] = steps[-1]._replace(status=int(rest))
        elif first == ">":
            steps[-1].lines.append(rest)
        elif first.startswith("."):
            for word in rest.split():
                key, _, alternatives = word.rpartition("=")
                steps[-1].fields.update(Field(first, key, each) for each in alternatives.split("|"))
        else:
            assert first in ("", "#"), f"{name} has a line of no known form: {line}"
    return steps


def fields_of(value, owner=".", key=""):
    """Yields every key in a result, at every depth. A named tuple's keys are such as `0:id`."""
    is_named = isinstance(value, tuple) and hasattr(value, "_fields")
    if isinstance(value, bool) or (key.rpartition(":")[2] in _VOCABULARY and isinstance(value, str | int)):
        yield Field(owner, key, json.dumps(value))
    yield Field(owner, key, "null" if value is None else "named" if is_named else type(value).__name__)
    inside = f"{owner.rstrip('.')}.{key}"
    if is_named:
        for index, name in enumerate(value._fields):
            yield from fields_of(value[index], inside, f"{index}:{name}")
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from fields_of(member, inside, name)
    elif isinstance(value, list | tuple):
        for member in value:
            yield from fields_of(member, owner, f"{key}[]")


def json_fields(text):
    """Returns the fields of one JSON document, or of one on each line."""
    try:
        documents = [json.loads(text)]
    except ValueError:
        documents = map(json.loads, text.splitlines())
    return {field for document in documents for field in fields_of(document)}


def lost_fields(released, found):
    """Lists the released keys and values that are gone, and the released keys that have another type."""
    released = {_CORRECTED.get(field, field) for field in released}
    types = defaultdict(set)
    for field in found:
        if field.is_type:
            types[field.owner, field.key].add(field.holds)
    lost = [f"{field.owner} has no {field.key}={field.holds}" for field in released - found]
    for owner, key in {(field.owner, field.key) for field in released}:
        expected = {_type_of(field) for field in released if (field.owner, field.key) == (owner, key)}
        lost += [f"{owner} now has {key}={other}" for other in types[owner, key] - expected]
    return sorted(lost)


def _type_of(field):
    return field.holds if field.is_type else type(json.loads(field.holds)).__name__


def replay(checkout, name):
    """Runs the commands of a transcript in order, and lists all that no longer holds."""
    broken = []
    for step in steps_in(name):
        done = checkout.run(step.command, status=None)
        if done.returncode != step.status:
            lost = [f"exits with {done.returncode}, not {step.status}: {done.stderr}"]
        elif step.fields:
            lost = lost_fields(step.fields, json_fields(done.stdout))
        else:
            lost = [f"does not print {line}" for line in step.lines if line not in done.stdout.splitlines()]
        broken += [f"`{step.command}` {each}" for each in lost]
    return broken


def lost_values(released, found, place=""):
    """Lists where `found` differs from `released`, apart from keys that it adds."""
    if isinstance(released, dict) and isinstance(found, dict):
        pairs = [(f".{key}", value, found.get(key, ...)) for key, value in released.items()]
    elif isinstance(released, list) and isinstance(found, list) and len(released) == len(found):
        pairs = [(f"[{index}]", *pair) for index, pair in enumerate(zip(released, found, strict=True))]
    elif found is ...:
        return [f"{place} is gone"]
    else:
        same = type(released) is type(found) and released == found
        return [] if same else [f"{place} was {released!r}, and is {found!r}"]
    return [each for step, old, new in pairs for each in lost_values(old, new, place + step)]
