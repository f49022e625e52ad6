"""What the source needs to run both as plain Python and compiled by mypyc."""

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr as mypyc_attr
else:
    # Only the compiler reads this decorator, so running the code needs no package for it.
    def mypyc_attr(**options):
        return lambda decorated: decorated


@cache
def is_compiled() -> bool:
    """Tells whether graphify was installed from the compiled wheel, without loading its library."""
    return find_spec("graphify.toolkit.compiled__mypyc") is not None
