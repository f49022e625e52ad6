"""The decorators of definitions in the typed languages, and which definitions are abstract."""

from tests.scenario import facts_of


def decorators(path, code):
    return {
        each.name: " ".join(each.decorators) for each in facts_of(path, code).definitions if each.decorators
    }


def abstract(path, code):
    return {each.name for each in facts_of(path, code).definitions if each.is_abstract}


def test_java_annotations():
    code = """
        @Entity @a.b.Table(name = "x", keys = @Key) class A {
            @Inject B one, two;
            @Inject A() {}
            public <T> @Late void run(@Valid B b) { new Runnable() { @Override public void run() {} }; }
            enum E { @Json X, Y }
            record R(@Json int n) {}
        }
    """
    assert decorators("A.java", code) == {
        "A": "Entity a.b.Table",
        "A.one": "Inject",
        "A.two": "Inject",
        "A.A()": "Inject",
        "A.run(B)": "Late",
        "A.run(B).$Runnable.run()": "Override",
        "A.E.X": "Json",
        "A.R.n": "Json",
    }


def test_csharp_attributes():
    code = """
        [assembly: Title("x")]
        [Api, Mvc.Route("a")] partial class A {
            [Inject] B one, two;
            [Json] int P { [Fast] get; set; }
            [Fact] [return: Kept<int>] void Run([Body] B b) { [Local] void Inner() {} }
            enum E { [Json] X }
            record R([property: Json] int N);
        }
        [Other] partial class A {}
    """
    assert decorators("A.cs", code) == {
        "A": "Api Mvc.Route Other",
        "A.one": "Inject",
        "A.two": "Inject",
        "A.P": "Json Fast",
        "A.Run(B)": "Fact Kept",
        "A.Run(B).Inner()": "Local",
        "A.E.X": "Json",
        "A.R.N": "Json",
    }


def test_rust_attributes():
    code = """
        #[derive(Debug, Clone)]
        /// Words.
        #[cfg_attr(all(unix, feature = "a,b"), serde(tag = "t", x), py::class)]
        enum E { #[default] X, Y }
        #[tokio::main] async fn main() { #[inline] fn inner() {} }
        #[unsafe(no_mangle)] static S: u8 = 0;
        #[pymethods] impl E { #[new] fn make() {} fn other() {} }
        trait T { #[cfg(unix)] fn f(); }
        #[macro_export] macro_rules! m { () => {} }
        mod tests { #[test] fn t() {} fn plain() {} }
    """
    assert decorators("a.rs", code) == {
        "E": "derive cfg_attr serde py::class",
        "E.X": "default",
        "main": "tokio::main",
        "main.inner": "inline",
        "S": "no_mangle",
        "E.make": "pymethods new",
        "E.other": "pymethods",
        "T.f": "cfg",
        "m!": "macro_export",
        "tests.t": "test",
    }


def test_c_attributes():
    code = """
        static void early(void) __attribute__((constructor(101), used));
        static void early(void) {}
        __attribute__ ((destructor)) API void late(int a __attribute__((unused))) { int b[2]; }
        void plain(void) { __attribute__((cleanup(late))) int a; }
        struct __attribute__((aligned(8))) S { int a __attribute__((deprecated)); int b;
        } __attribute__((packed));
        int table[2] __attribute__((section(".x"))) = {1, 2};
        __declspec(dllexport) int shared(void) { return 0; }
    """
    assert decorators("a.c", code) == {
        "early": "constructor used",
        "late": "destructor",
        "S": "aligned packed",
        "S.a": "deprecated",
        "table": "section",
        "shared": "dllexport",
    }


def test_cpp_attributes():
    code = """
        class [[nodiscard]] A { public: [[gnu::cold, deprecated("a, b")]] void f(); void g() {} };
        void A::f() {}
        template <class T> [[using gnu: hot, used]] void h(T t) {}
    """
    assert decorators("a.cpp", code) == {
        "A": "nodiscard",
        "A.f()": "gnu::cold deprecated",
        "h(T)": "gnu::hot gnu::used",
    }


def test_go_directives():
    code = (
        "package a\n//go:linkname now time.now\n//go:generate stringer\ntype T int\n"
        "// Words.\n//export Add\n//go:noinline\nfunc Add() {}\n// export nothing\nfunc now()\n"
        "//go:embed a.txt\nvar text string\nvar (\n\t//go:embed b.txt\n\tmore string\n)\n"
    )
    assert decorators("a.go", code) == {
        "Add": "export go:noinline",
        "now": "go:linkname",
        "text": "go:embed",
        "more": "go:embed",
    }


def test_abstract_in_java():
    code = """
        interface I { int N = 1; void a(); default void b() {} static void c() {} String toString(); }
        abstract class A { abstract void a(); native void b(); void c() {} }
        enum Each { X { void a() {} }; abstract void a(); }
        enum Plain { X }
        @interface Mark { int value(); }
    """
    assert abstract("A.java", code) == {"I", "I.a()", "A", "A.a()", "Each", "Each.a()", "Mark"}


def test_abstract_in_csharp():
    code = """
        interface I {
            void A(); void B() {} int P { get; } int Q => 1; int R { get { return 1; } } event H E;
            static abstract void S(); static int T { get; set; } const int N = 1;
            class Inner { int P { get; } }
        }
        abstract partial class C { public abstract int P { get; } int Q { get; } extern void X(); }
        partial class C {}
    """
    assert abstract("A.cs", code) == {"I", "I.A()", "I.P", "I.E", "I.S()", "C", "C.P"}


def test_abstract_in_rust():
    code = """
        trait T { type A; const N: u8; const M: u8 = 1; fn a(&self); fn b(&self) {} }
        impl T for u8 { type A = u8; fn a(&self) {} }
        extern "C" { fn outside(); }
    """
    assert abstract("a.rs", code) == {"T", "T.A", "T.N", "T.a"}


def test_abstract_in_cpp_and_go():
    code = """
        struct A { virtual void a() const = 0; virtual int *b() = 0; virtual void c() {} int n = 0; };
        struct B { virtual ~B() = 0; };
        struct C : A { C() = default; void a() const override {} };
    """
    assert abstract("a.cpp", code) == {"A", "A.a()", "A.b()", "B"}
    assert abstract("a.go", "package a\ntype I interface{ A() }\ntype T struct{}\nfunc (T) A() {}") == {
        "I",
        "I.A",
    }
