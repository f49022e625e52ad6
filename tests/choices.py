"""The strategies that the pools of files in `parity/` are written with."""

from hypothesis import strategies as st


def one_of(*texts, first="", last=""):
    """Draws one of the texts, and puts it between `first` and `last`."""
    return st.sampled_from([first + text + last for text in texts])


def some_lines(*choices, first=None, last=None, **sizes):
    """Draws some of the choices as lines, after `first` and before `last`. `sizes` go to `st.lists`."""
    chosen = st.lists(st.sampled_from(choices), **{"max_size": 5, **sizes})
    return chosen.map(lambda lines: "\n".join([one for one in (first, *lines, last) if one is not None]))
