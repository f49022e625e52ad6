"""Reads the flags, positionals and subcommands of a command from its `--help`."""

import re

_CHOICES = re.compile(r"\{(.+)\}")


def flags_in(help):
    """Maps each flag to what it takes: nothing (""), any value ("VALUE") or choices ("{a,b}")."""
    flags = {}
    for line in re.findall(r"^  (-\S.*?)(?:  .*)?$", help, flags=re.MULTILINE):
        # Before Python 3.13, argparse repeats the value after each spelling of a flag.
        spellings = line.split(", ")
        value = spellings[-1].partition(" ")[2]
        flags |= dict.fromkeys((each.split()[0] for each in spellings), value and _placeholder(value))
    return flags


def positionals_in(help, command):
    """Lists the positionals as `VALUE`, `[VALUE]`, `[VALUE ...]` or choices, whatever their names."""
    usage = _usage(help, command)
    for flag, takes in flags_in(help).items():
        usage = re.sub(rf"(?<![\w-]){flag}(?![\w-])" + r" [^\s\])]+" * bool(takes), "", usage)
    usage = re.sub(r"\b(ACTION|COMMAND) \.\.\.", "", usage)
    # A positional that excludes a flag is optional.
    usage = re.sub(r"\([ |]*([A-Z]+)[ |]*\)", r"[\1]", usage)
    words = re.findall(r"\{.+?\}|\[[A-Z][^\]]*\]|[A-Z]+", usage)
    return [re.sub(r"[A-Z]+", "VALUE", word) for word in words]


def choices_in(word):
    return set(found[1].split(",")) if (found := _CHOICES.fullmatch(word)) else None


def _usage(help, command):
    return " ".join(help.partition("\n\n")[0].split()).removeprefix(f"usage: {command}")


def _placeholder(value):
    return value if choices_in(value) else "VALUE"
