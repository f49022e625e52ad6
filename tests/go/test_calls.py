"""Calls through scopes and declared types."""

LIBRARY = """package p
import ("io"; "sync"; "testing";)
type A struct { Next *A; Hook func() *B }
type B struct{}
type Outer struct { *A; sync.Mutex }
type Both struct { A; B }
type Hidden struct { testing.T; Outer }
type Defined A
type Alias = A
type List []*A
type Runner interface { io.Closer; Run() }
type Box[T any] struct { Item T }
type Maker func() *B
func New() (*A, error) { return nil, nil }
func First[S ~[]E, E any](s S) E { return s[0] }
func Make[T, U any](u U) T { panic(0) }
func Same[T any](t T) T { return t }
var Default, failure = New()
var table = map[string]Maker{}
const (
    Low Level = iota
    High
)
type Level int
"""
METHODS = """package p
func (a *A) Run() {}
func (B) Run() {}
func (b *Box[U]) Get() U { return b.Item }
func (l Level) Run() {}
"""
A, B = "methods.go::A.Run", "methods.go::B.Run"
CASES = {
    "a, _ := New(); a.Next.Run()": A,
    "var a A; a.Hook().Run()": B,
    "Outer{}.Run()": A,
    "Outer{}.A.Next.Run()": A,
    "Outer{}.Lock()": "ext:go:sync.Mutex.Lock",
    "Both{}.Run()": None,
    "Hidden{}.Run()": None,
    "Defined{}.Next.Run()": A,
    "Defined{}.Run()": "types.go::Defined.Run",
    "new(Alias).Run()": A,
    "for _, a := range make(List, 1) { a.Run() }": A,
    "for a := range make(List, 1) { a.Run() }": None,
    "for b := range map[B]A{} { b.Run() }": B,
    "var c chan B; select { case b, ok := <-c: b.Run() }": B,
    "var r Runner; r.Run()": "types.go::Runner.Run",
    "var r Runner; r.Close()": "ext:go:io.Closer.Close",
    "var b Box[B]; b.Get().Run()": B,
    "Same(&B{}).Run()": B,
    "Same[B](x).Run()": B,
    "Make[B](A{}).Run()": B,
    "Default.Run()": A,
    "failure.Error()": "ext:go:error.Error",
    'table["k"]().Run()': B,
    "table[key]().Run()": B,
    "(High + 1).Run()": "methods.go::Level.Run",
    "Level(1).Run()": "methods.go::Level.Run",
    "(*A).Run(nil)": A,
    "(*B)(nil).Run()": B,
    "var x any; x.(*B).Run()": B,
    "var x any; switch y := x.(type) { case *B: y.Run() }": B,
    "var x any; switch y := x.(type) { case A, B: y.Run() }": None,
    "for _, c := range []struct{ b B }{} { c.b.Run() }": B,
    "type L struct{ B }; L{}.Run()": B,
    "f := func() B { return B{} }; f().Run()": B,
    "var r Runner; r, err := New(); r.Run()": "types.go::Runner.Run",
    "a := A{}; { a := B{}; _ = a }; a.Run()": A,
    "Default := unknown.Get(); Default.Run()": None,
}


def test_receivers(project):
    lines = [f"func f{at}() {{ {code} }}" for at, code in enumerate(CASES)]
    project.write({"types.go": LIBRARY, "methods.go": METHODS, "use.go": "\n".join(["package p", *lines])})
    last = {site.line: site for site in sorted(project.calls("use.go"), key=lambda site: site.column)}
    found = {code: next(iter(last[line].targets), None) for line, code in enumerate(CASES, 2)}
    assert found == CASES
    assert not project.problems


def test_a_constraint_gives_its_methods(project):
    project.write("""
        #- a.go
        package p
        type Runner interface { Run() }
        type Pool[T Runner] struct { all []T }
        func Each[S ~[]E, E Runner](s S) { s[0].Run() }
        #- b.go
        package p
        func (p *Pool[X]) Start() { p.all[0].Run() }
    """)
    assert project.edges("calls") == {
        (each, "a.go::Runner.Run") for each in ("a.go::Each", "b.go::Pool.Start")
    }


def test_conversions_literals_and_values_are_references(project):
    project.write("""
        #- a.go
        package p
        type ID int
        type T struct { name func() }
        const name = 1
        func g() {}
        func convert() { _ = ID(len("")) }
        func fields() { _ = []T{{name: g}} }
        func keys() { _ = map[int]int{name: 1} }
        func local(g func()) { g() }
    """)
    assert not project.edges("calls")
    assert project.targets("a.go::convert") == {"a.go::ID"}
    assert project.targets("a.go::fields") == {"a.go::T", "a.go::T.name", "a.go::g"}
    assert project.targets("a.go::keys") == {"a.go::name"}
    assert not project.targets("a.go::local")


def test_definitions(project):
    project.write("""
        #- a.go
        package p
        func (t *T) M(a, b int, rest ...string) error { return nil }
        type T struct { x int }
        func init() {}
        func init() {}
        var _ = T{}
    """)
    assert project.targets("a.go", "contains") == {"a.go::T", "a.go::init", "a.go::init#2"}
    assert project.targets("a.go::T", "contains") == {"a.go::T.x", "a.go::T.M"}
    assert project.nodes["a.go::T.M"]["signature"] == "func (t *T) M(a, b int, rest ...string) error"
    assert project.nodes["a.go::T"]["signature"] == "type T struct"


def test_half_typed_code_is_partial(project):
    source = LIBRARY + METHODS + "func f() { " + "\n".join(CASES) + "}"
    project.write({f"p{cut}/a.go": source[:cut] for cut in range(0, len(source), 37)})
    assert all("syntax error" in reason for reason in project.problems.values())


def test_a_local_index_before_a_call_is_no_type(project):
    project.write("""
        #- a.go
        package p
        var steps = []func(a, b int) error{}
        func run(at int) { steps[at](at); _ = steps[at](1, 2); if err := steps[at](at); err != nil {} }
    """)
    assert project.targets("a.go::run") == {"a.go::steps"}


def test_a_constant_given_to_new_is_no_type(project):
    project.write({"go.mod": "module p\n", "p.go": "package p\nfunc f() *bool { return new(true) }\n"})
    assert project.targets("p.go::f", "references") == set()
