"""chi: routes, the routers that are mounted in each other, and middleware."""

from graphify.toolkit.web.go_servers import METHODS, framework

PACKAGE = "github.com/go-chi/chi"
_OTHERS = ("Handle", "HandleFunc", "Method", "MethodFunc", "Mount", "Route", "Group", "With", "Use")

FRAMEWORK = framework(
    "chi",
    (PACKAGE,),
    (*map(str.title, METHODS), *_OTHERS),
    passed_on=(b"chi.NewRouter", b"chi.NewMux", b"chi.Router", b"chi.Mux"),
)
