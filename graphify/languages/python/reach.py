"""Says how this language's code can be run unseen. It is imported at every start."""

from graphify.model.reach import Reach

# An argument that starts with a package's name is followed as a string.
_COMPUTED = r"""\(\s*+(?!f?["']\w+[."']|["'][\w.]+["']\s*[,)])"""

REACH = Reach(
    manifests=("pyproject.toml", "setup.py", "setup.cfg"),
    locks=("uv.lock", "poetry.lock", "pdm.lock", "Pipfile*", "pylock*.toml", "requirements*.txt"),
    loads_by_name=True,
    loads_by_path=True,
    standard_bases=r"ext:python:(abc|argparse|ast|builtins|collections|enum|io|typing\w*)\..*",
    computed_loads=(
        f"import_module{_COMPUTED}",
        f"__import__{_COMPUTED}",
        r"spec_from_file_location\(",
        r"SourceFileLoader\(",
        r"iter_modules\(",
        r"walk_packages\(",
        r"runpy\b",
        r"doctest\.\w+\(",
    ),
    starts_programs=(
        r"subprocess",
        r"os\.(system|popen|exec|spawn)",
        "pexpect",
        "pytester",
        r"\.goto\(",
        "webdriver",
    ),
)
