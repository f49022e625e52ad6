"""Go services: routers that pass between files, their tests, SQL from constants and embedded files."""

from hypothesis import strategies as st

from tests.choices import some_lines

_IMPORTS = (
    'import ("database/sql"; "net/http"; "github.com/go-chi/chi/v5"; "github.com/gin-gonic/gin"; '
    '"github.com/labstack/echo/v4"; "github.com/gorilla/mux")'
)


def _source(*choices):
    return some_lines(*choices, first=f"package svc\n{_IMPORTS}", min_size=2, max_size=6, unique=True)


FILES = {
    "svc/go.mod": st.just("module svc"),
    "svc/names.go": _source(
        'const api = "/api"',
        'const api = "/v2"',
        'const table = "items"',
        "type Server struct{ router chi.Router }",
        "type Shelf struct{ http.Handler }",
        "type Module interface{ Register(g *gin.RouterGroup); Routes() chi.Router }",
        'var cases = []struct{ method, url string }{{"GET", api + "/items"}, {"GET", "/a/1"}}',
        "func auth(next http.Handler) http.Handler { return next }",
        "func auth(next int) http.Handler { return nil }",
        "func run(db *sql.DB, query string) { db.Exec(query) }",
        "//go:embed assets *.txt\nvar files string",
    ),
    "svc/main.go": _source(
        "func main() { m := http.NewServeMux(); m.Handle(api+`/`, http.StripPrefix(api, auth(items()))) }",
        "func start(s *Server, m Module) { s.router = chi.NewRouter(); s.router.Mount(`/m`, m.Routes()) }",
        "func nest(s *Server) { s.router.Route(api, books); s.router.Mount(`/s`, NewShelf()) }",
        "func engine(m Module) { g := gin.New().Group(api); g.Use(auth); m.Register(g) }",
        "func serve() { http.ListenAndServe(``, auth(items())); get(`/b`, Users{}) }",
        "func others() { cars(echo.New().Group(api)); toys(mux.NewRouter().PathPrefix(api).Subrouter()) }",
        "func clear(db *sql.DB) { run(db, `DELETE FROM `+table) }",
    ),
    "svc/routes.go": _source(
        "func items() http.Handler { m := http.NewServeMux(); m.HandleFunc(`GET /items`, list); return m }",
        "func list(db *sql.DB) { db.Query(`SELECT id FROM ` + table) }",
        "func books(r chi.Router) { r.Get(`/items`, list) }",
        "func NewShelf() *Shelf { r := chi.NewRouter(); books(r); return &Shelf{Handler: r} }",
        "type Users struct{}\nfunc (Users) Register(g *gin.RouterGroup) { g.GET(`/:id`, list) }",
        "func (Users) Routes() chi.Router { r := chi.NewRouter(); books(r); return r }",
        "func cars(g *echo.Group) { g.GET(`/c`, list) }\n"
        "func toys(r *mux.Router) { r.HandleFunc(`/t`, list) }",
        "func (Users) ServeHTTP() {}",
        "func get(path string, h http.Handler) { http.Handle(path, h) }",
        "func send(method, url string) { http.NewRequest(method, url, nil) }",
    ),
    "svc/main_test.go": _source(
        "func TestAll() { for _, one := range cases { send(one.method, one.url) } }",
        "func TestOwn() { Users{}.Register(gin.New().Group(`/a`)) }",
        "func TestAlone() { items().ServeHTTP(nil, nil); send(`GET`, `/items`); send(`GET`, `/`) }",
        "func TestGet() { http.Get(base + api + `/items`) }",
    ),
    **{
        f"svc/{name}": st.just("")
        for name in ("a.txt", "assets/a.css", "assets/in/b.txt", "assets/in/go.mod")
    },
}
