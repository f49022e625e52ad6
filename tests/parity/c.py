"""Few headers and sources in C and C++, which include, declare, define and hide the same few names."""

import json

from hypothesis import strategies as st

_UMBRELLAS = ['"all.h"', "<all.h>", '"../src/all.h"', '"../lib/part.h"']
_INCLUDES = ['"a.h"', "<a.h>", '"b.h"', '"../lib/b.h"', '"c.hpp"', '"unix/f.c"', "<stdio.h>", *_UMBRELLAS]
_C = [
    "API int f(int);",
    "int f(int x) { return g(x); }",
    "static int f(int x) { return v; }",
    "int g(int x) { struct s *p = h(); return f(p->n) + M(x); }",
    "int g(int); extern int v; struct s *h(void);",
    "int v = 1;",
    "struct s { int n; int (*f)(int); };",
    "typedef struct s t; t *h(void) { t *p; p->f(p->n); }",
    "#define M(x) f(x)",
    "M(1);",
    "#ifdef X\nint k(void) {\n#else\nint k(int y) {\n#endif\nreturn f(1); }",
    "#define HEAD(name) int name(int x)",
    "HEAD(g) { return 0; }",
    "struct s all[] = { { 1, g }, { .f = f } }; t one = { 2, f };",
    "void set(struct s *p) { p->f = g; (*p->f)(1); }",
    "void broken( {",
]
_CPP = [
    *_C,
    "namespace n { class A; A *make(); int f(double); }",
    "namespace n { struct A { A(int); virtual void m(); static A *one; }; }",
    "namespace n { struct B : A { void m() override { one->m(); f(1.0); } }; }",
    # More overloads than are tried one by one.
    "".join(f"struct K{at} {{}}; void on(K{at} *k) {{}}" for at in range(18)),
    "struct L : K1 {}; void hand(L *l, K2 *k) { on(l); on(k); }",
    "using namespace n;",
    "using n::f; namespace o = n; using T = o::A;",
    "void A::m() { f(1); } A::A(int) {}",
    "void n::A::m() { make()->m(); }",
    "void use(T a) { n::A b(1); b.m(); a.m(); f(a); o::make()->m(); }",
]


def _file(pieces, includes=(0, 3), most_pieces=5):
    return st.builds(
        lambda includes, code: "\n".join([*(f"#include {each}" for each in includes), *code]),
        st.lists(st.sampled_from(_INCLUDES), min_size=includes[0], max_size=includes[1]),
        st.lists(st.sampled_from(pieces), max_size=most_pieces),
    )


_COMMAND = st.builds(
    lambda file, folder: {
        "directory": "/x/build",
        "file": f"/x/{file}",
        "command": f"cc -I{folder} @../native/a.rsp",
    },
    st.sampled_from(["native/src/main.c", "native/src/unix/f.c", "native/src/use.cpp"]),
    st.sampled_from(["/x/native/lib", "../native/other", "/usr/include"]),
)

FILES = {
    "native/include/a.h": _file(_C),
    "native/include/all.h": _file(_C, includes=(1, 3), most_pieces=1),
    "native/other/a.h": _file(_CPP),
    "native/lib/b.h": _file(_CPP),
    "native/src/c.hpp": _file(_CPP),
    # Umbrella headers, which may include each other and be included by what they include.
    "native/src/all.h": _file(_CPP, includes=(3, 6), most_pieces=1),
    "native/lib/part.h": _file(_CPP, includes=(3, 6), most_pieces=1),
    "native/src/main.c": _file(_C),
    "native/src/unix/f.c": _file(_C),
    "native/src/win/f.c": _file(_C),
    "native/src/use.cpp": _file(_CPP),
    "native/src/impl.cpp": _file(_CPP),
    "native/a.rsp": st.sampled_from(["-I../native/lib", "-I/x/native/other"]),
    "native/compile_commands.json": st.lists(_COMMAND, max_size=3).map(json.dumps),
}
