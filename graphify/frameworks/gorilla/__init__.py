"""gorilla/mux: routes that chains of calls put together, subrouters and middleware."""

from graphify.toolkit.web.go_servers import framework

PACKAGE = "github.com/gorilla/mux"

FRAMEWORK = framework(
    "gorilla",
    (PACKAGE,),
    ("Handle", "HandleFunc", "Handler", "HandlerFunc", "Methods", "Use"),
    passed_on=(b"mux.NewRouter", b"mux.Router", b".Subrouter("),
)
