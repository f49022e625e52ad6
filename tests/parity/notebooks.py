"""Notebooks that run each other and import modules."""

from hypothesis import strategies as st

from tests.notebooks.cells import notebook

_CELLS = st.sampled_from(
    [
        "%run b.ipynb",
        "%run ../a",
        "%run -i tools.py",
        "%run $other",
        "import work, tools",
        "def load(): return _hidden()",
        "def _hidden(): return caught",
        "%%capture caught\n%time load(shared)",
        "shared = 1",
        "def broken(:",
        "md:Prose",
    ]
)
_NOTEBOOK = st.builds(
    lambda cells, output, kernel: notebook(*cells, output=output, kernel=kernel),
    st.lists(_CELLS, max_size=4),
    st.sampled_from(["", "ran"]),
    st.sampled_from(["python", "python", "python", "R"]),
)

FILES = {
    **dict.fromkeys(["a.ipynb", "b.ipynb", "work/b.ipynb", "work/c.ipynb"], _NOTEBOOK),
    **dict.fromkeys(
        ["tools.py", "a.py", "work/tools.py"], st.sampled_from(["def load(): shared", "_hidden = 1"])
    ),
}
