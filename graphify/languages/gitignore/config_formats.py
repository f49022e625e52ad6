"""Lists the ignore files. They are read only once something that a file refers to is not found."""

from graphify.model.formats import Format

_IGNORE_FILES = (".gitignore", ".graphifyignore")
# What lies in a submodule is not scanned by default, so its path counts as a rule.
NAMES = (*_IGNORE_FILES, ".gitmodules")
# The key of the interface entry that holds an ignore file's rules, as bytes.
RULES_KEY = "rules"

_EXTRACT = "graphify.languages.gitignore.extract"

FORMATS: tuple[Format, ...] = (
    Format("gitignore", "gitignore", f"{_EXTRACT}:ignore_file", names=_IGNORE_FILES, on_demand=True),
    Format("gitmodules", "gitignore", f"{_EXTRACT}:submodules", names=(".gitmodules",), on_demand=True),
)
