"""Says how this language's code can be run unseen. It is imported at every start."""

from graphify.model.reach import Reach

# An argument that is not one plain string or symbol.
_COMPUTED = r"""(?:\(\s*+| ++)(?!(?::\w+|'[^'\n]*'|"[^"#\n]*")\s*(?:[,)#\n]|if |unless ))"""
# An argument that is a value, and no path from the file's own place. This rules out most prose.
_PATH = r"""(?![^\n#]*__(?:FILE|dir)__[^\n#*]*\n)(?=[@"]|[a-z_]\w*\s*[.)}\n]|[A-Z]\w*\.)"""

REACH = Reach(
    manifests=("Gemfile", "*.gemspec"),
    locks=("Gemfile.lock", ".ruby-version"),
    loads_by_name=True,
    loads_by_path=True,
    markup=(".erb", ".builder", ".jbuilder", ".ruby"),
    splits_types=True,
    global_functions=True,
    computed_loads=(
        f"const_get{_COMPUTED}",
        r"constantize\b",
        rf"require(?<![.\w]require)(?:_relative|_dependency)?{_COMPUTED}{_PATH}",
        rf"load(?<![.\w]load)(?<!def load){_COMPUTED}{_PATH}",
        r"eager_load(?:!|_all)",
    ),
    starts_programs=(r"system[( ]", r"spawn[( ]", "Open3", r"IO\.popen", r"%x[({\[]", r"visit[( ]"),
    live_comments=("frozen_string_literal:", r"coding[:=]"),
)
