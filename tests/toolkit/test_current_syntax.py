"""Valid code that the grammars lack, or nest deeply, is read whole."""

CURRENT = """
#- go.mod
module m
#- a.go
package m
type S struct{}
type Namer interface{ Name() string }
func (s S) Run() {}
func made() S { return S{} }
func (s *S) Each[T Namer](item T) T { item.Name(); return item }
func use(s *S) { new(made()).Run(); _ = new([]S); _ = new(1 + 2); s.Each[Namer](nil) }
#- lib/module-info.java
module shapes { exports geo; }
#- lib/geo/Shapes.java
package geo;
public class Shapes {
    public record Dot(Shapes owner) {}
    public Shapes(int n) {}
    public Shapes(String @Deprecated ... names) { check(); this(1); }
    public static void check() {}
    public void draw() {}
}
#- app/Hello.java
import module shapes;
List<Shapes> all = List.of();
void main() { IO.println("new(x)"); all.get(0).draw(); show(null); }
void show(Object o) {
    if (o instanceof Shapes.Dot(final Shapes owner)) owner.draw();
    switch (o) { case String _, Integer _ -> Shapes.check(); case final Long n -> {} default -> {} }
}
#- Cargo.toml
[package]
name = "web"
#- src/lib.rs
unsafe extern "C" { pub type Attr; pub safe fn owner() -> Attr; }
impl Attr { fn name(&self) {} }
fn read() { owner().name(); }
#- late.py
lazy import json
lazy from early import load
lazy = load()
#- early.py
def load(): pass
#- new.c
enum small : unsigned char { ONE };
struct box { int size; };
struct box *make(void);
struct box *make(void) { return 0; }
int measure(int n UNUSED, ...) {
    auto made = make();
    typeof(*made) copy = *made;
    const char *text = va_arg(list, const char *);
    return made->size + ((struct box *)text)->size + va_arg(list, unsigned long);
}
#- macros.c
static sharedAtomic size_t count = 0;
LIB_API const char *(label) (State __unused state, char *names[] UNUSED);
void tick(void) {}
void loop(void) {
    every(100) { report(QUOTED(count) " is low"); }
    check(count < cast(unsigned int, count))
    guarded(count, if (count) tick(););
}
#- Crate.h
enum class EKind : uint8 { Wood UMETA(DisplayName = "Wood"), Iron = 2 UMETA(Hidden) };
int weight();
class DEPOT_API ACrate {
    GENERATED_BODY()
public:
    void Lift(UPARAM(ref) int& Height, Options options = {}, Size size = {weight(), 2});
    DEPOT_API virtual void Drop();
};
#- Crate.cpp
#include "Crate.h"
int weight() { return 1; }
void ACrate::Lift(int& Height, Options options, Size size) { Drop(); }
void ACrate::Drop() {}
"""


def test_current_syntax(project):
    project.write(CURRENT)
    assert project.problems == {}
    shapes, hello = "lib/geo/Shapes.java::Shapes", "app/Hello.java::$Main"
    assert project.edges("calls") >= {
        ("a.go::use", "a.go::made"),
        ("a.go::use", "a.go::S.Run"),
        ("a.go::use", "a.go::S.Each"),
        ("a.go::S.Each", "a.go::Namer.Name"),
        (f"{shapes}.Shapes(String...)", f"{shapes}.check()"),
        (f"{shapes}.Shapes(String...)", f"{shapes}.Shapes(int)"),
        (f"{hello}.main()", f"{hello}.show(Object)"),
        (f"{hello}.main()", f"{shapes}.draw()"),
        (f"{hello}.show(Object)", f"{shapes}.draw()"),
        (f"{hello}.show(Object)", f"{shapes}.check()"),
        ("src/lib.rs::read", "src/lib.rs::Attr.name"),
        ("late.py::lazy", "early.py::load"),
        ("new.c::measure", "new.c::make"),
        ("macros.c::loop", "macros.c::tick"),
        ("Crate.cpp::ACrate.Lift(int&,Options,Size)", "Crate.cpp::ACrate.Drop()"),
    }
    assert f"{shapes}.Dot" in project.targets(f"{hello}.show(Object)", "references")
    assert project.edge("new.c::measure", "new.c::box.size", "references")["lines"] == [9]
    missing = [id for id, node in project.nodes.items() if node["kind"] == "placeholder"]
    assert [id for id in missing if not id.startswith(("Options", "Size"))] == []


def test_powers_are_nesting(project):
    project.write({"a.py": "x = 2" + " ** 2" * 1100})
    assert "max_depth" in project.problems["a.py"]


def test_a_flat_chain_is_not_nesting(project):
    def chain(operator, operand):
        return f" {operator}\n".join(operand.format(n) for n in range(1100))

    strings = chain("+", '"{}"')
    files = {
        "a.ts": "function f() {}\ntype Icon = "
        + chain("|", '"{}"')
        + "\nexport const x = f() || "
        + chain("||", "{}"),
        "a.py": f"import flask\ndef f(): pass\nx = (f() + {strings})",
        "A.java": f"class A {{ int f() {{}} String x = f() + {strings}; }}",
        "a.go": f"package a\nfunc f() {{}}\nvar x = f() + {strings}",
        "a.c": "int f() {} int x() { return f(), " + chain(",", "{}") + "; }",
    }
    project.write(files)
    assert project.problems == {}
    assert {source.partition("::")[0] for source, _ in project.edges("calls")} == files.keys()
