"""Lists the settings files of Python projects. They are read only once an import or a name is not found."""

from graphify.model.formats import Format

TOML_FILES = ("pytest.toml", ".pytest.toml", "pyproject.toml", "ruff.toml", ".ruff.toml", "Pipfile")
INI_FILES = ("pytest.ini", ".pytest.ini", "tox.ini", "setup.cfg", ".flake8")
REQUIREMENTS_FILES = ("requirements.txt", "requirements.in")

_HERE = "graphify.languages.python.configs"

FORMATS: tuple[Format, ...] = (
    Format("python-toml", "toml", f"{_HERE}:toml", names=TOML_FILES, on_demand=True),
    Format("python-ini", "ini", f"{_HERE}:ini", names=INI_FILES, on_demand=True),
    Format("requirements", "text", f"{_HERE}:requirements", names=REQUIREMENTS_FILES, on_demand=True),
)
