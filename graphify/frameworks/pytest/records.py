"""What pytest's pass keeps of a file. These keys join those of Python's interface.

| Key | Entry |
|---|---|
| `pytest:offers client`, `pytest:offers TestApp.client` | The `Fixture` that tests ask for by that name. |
| `pytest:asks test_it` | The `Asker` that the definition is. |
| `pytest:asks` | Present if the file has any `Asker`, which spares a look-up for each function. |
| `pytest:automatic ` | The names of the module's `autouse` fixtures. |
| `pytest:automatic TestApp` | The same for a class, with those that its `usefixtures` marks name. |
| `pytest:marks` | The names in the `usefixtures` of the module's `pytestmark`. |
| `pytest:plugins` | The modules in `pytest_plugins`. |
"""

from typing import Literal

from msgspec import Struct

OFFERS = "pytest:offers "
ASKS = "pytest:asks "
HAS_ASKERS = "pytest:asks"
PLUGINS = "pytest:plugins"
AUTOMATIC = "pytest:automatic "
MODULE_MARKS = "pytest:marks"
# This key of `Facts.declares` says that the file has one of the last two.
HAS_AUTOMATIC = "pytest:has-automatic"


# What pytest does to a function's result to get the fixture's value.
Unwrapping = Literal["iterate", "await"] | None


class Fixture(Struct, array_like=True, frozen=True, gc=False):
    function: str
    action: Unwrapping


class Asker(Struct, array_like=True, gc=False):
    """A definition that asks for fixtures."""

    name: str
    # The enclosing classes, innermost first.
    classes: tuple[str, ...]
    # It is named like a test and is no fixture, so it asks for nothing unless its file is among the tests.
    is_test: bool = False
    # Those of its parameters that pytest fills with fixtures.
    parameters: tuple[str, ...] = ()
    # Whether it asks for one as it runs, with `getfixturevalue`.
    asks_late: bool = False


class Request(Struct, array_like=True, gc=False):
    asker: Asker
    fixture: str
    line: int


class Body(Struct, array_like=True, gc=False):
    requests: list[Request]
    # The line of each function or method that is named like a test.
    tests: dict[str, int]
