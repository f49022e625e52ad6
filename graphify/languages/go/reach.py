"""Says how this language's code can be run unseen. It is imported at every start."""

from graphify.model.reach import Reach

REACH = Reach(
    manifests=("go.mod",),
    locks=("go.sum", "go.work", "go.work.sum"),
    computed_loads=(r"plugin\.Open\(",),
    starts_programs=(r"exec\.Command", r"os\.StartProcess", r"testscript\."),
    shared_set_up=(r"func (init|TestMain)\(", r"var _ = "),
    directives=(r"//go:embed (.*)",),
)
