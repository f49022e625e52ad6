"""Says how this language's code can be run unseen. It is imported at every start."""

from graphify.model.reach import Reach

REACH = Reach(
    manifests=("go.mod",),
    locks=("go.sum", "go.work", "go.work.sum"),
    computed_loads=(r"plugin\.Open\(",),
    starts_programs=(r"exec\.Command", r"os\.StartProcess", r"testscript\."),
    shared_set_up=(r"func (init|TestMain)\(", r"var _ = "),
    directives=(r"//go:embed (.*)",),
    live_comments=(
        r"//(?:go:|export | \+build ).*",
        r"(?i)//\s*(?:unordered )?output:.*(?:\n\s*//.*)*",
        r"(?is)/\*\s*(?:unordered )?output:.*?\*/",
        r'(?s)\A.*import "C"',
    ),
)
