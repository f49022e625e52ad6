"""Valid C and C++ that the grammars refuse. Each case is cut down from a file of a real library."""

import pytest

from tests.scenario import facts_of

C = [
    "#define SHIFT(x) do { \\\n /* one \\\n * two */ \\\n x++; } while (0)",
    "heap_gen(, ages, item_t, link)\n",
    "tree_gen(static UNUSED, tree_, tree_t)\nlist_gen(item)\n",
    "struct item { list_link(item_t) link; };",
    "PUSH_WARNINGS\ntypedef list_head(item_t) list_t;",
    "void f(void) { item_t *first SILENCE_INIT(NULL); int all[SIZE] ATTR(aligned(16)); }",
    "void f(char *UNUSED name, const void __unused *data) {}",
    "void f(const struct item __user *in) { int __maybe_unused n = (__force u32) g((u64 __iomem *) in); }",
    "void f(void) {\n\tg();\n\tLOOP_END\n\tHOOK_END\n}",
    "void f(void) {\n\tASSERT_VALID(1)\n}",
    "void f(void) { g(PATH_SEP PATH_SEP, 1); EXPAND_ALL(CASE_OF, ); }",
    "int levels[][2] = {\n#if A\n{1, 2}\n#else\n{3, 4}\n#endif\n};",
]
CPP = [
    "namespace std VISIBLE(default) { BEGIN_NAMESPACE class Path; }",
    "namespace a { BEGIN_NAMESPACE template <class T> struct Box; }",
    "template <class T, std::enable_if_t<Is<T>::value>* = nullptr, class F = void()> void f(T) {}",
    "template <class T, typename If<(sizeof(T) > 1), bool>::type = false> void f(T) {}",
    "void f(Options* = nullptr); struct A { virtual int g() const& = 0; };",
    "void f() { g(typename Traits<T>::category(), typename T::tag{}); }",
    "template <class T> void f(T&&) = delete;",
    "extern template class Pool<int>;\nextern template int parse<10>(const char* text);",
    "template <class R, class C> struct Is<R C::*> {}; void f() { (item->*method)(); }",
    "void f() { it.operator->(); return &operator*(); }",
    "struct A { enum : int { kSlots = 1 }; unsigned : 0; bool set : 1 GUARDED_BY(lock); };",
    "template <class T> struct Is : decltype(test<T>()) {};",
    "void f() { LIB_TRY { g(); } LIB_CATCH_ANY { h(); } __try { g(); } __catch(...) { h(); } }",
    "void f() { EXPECT_THROW(throw 1, int); g(new const Item*[2], typeid(void)); }",
    'void f() { g("a" SEPARATOR "b"); connect(a, SIGNAL(ready(int)), this, SLOT(read())); }',
    "struct A { LIB_API explicit operator bool() const; A& operator++() NO_THROW { return *this; } };",
    "struct A { [[nodiscard]] friend bool same(A, A) { return true; } };",
    "void f(const std::vector<int>& all LIFETIME_BOUND, Args... rest MAYBE_UNUSED) {}",
    "template <class T> const bool wide\n#if A\n = true;\n#else\n = false;\n#endif",
    "class Net_API Socket : public Base {}; void Net_API open(); class Stream LIB_FINAL : public Base {};",
    "auto test() -> decltype(get<A, B>() << 1, yes()); void f() { delete[] *it; }",
    "using Run = void(State*) NOEXCEPT_IF(true);",
    "void f() { uint64 DECL_ALIGNED(32) all[2]; } typedef void (Stream::*Test)() const;",
    # A repair that something else called for must leave these as they are.
    "void g(int* = 0); void f() { struct Local { Local(int a) : b(a) {} int b; }; }",
    "void g(int* = 0); Pair f() { return { 1, std::make(2) }; }",
    "void g(int* = 0); int f() { const size_t MIN_SIZE = 10; return h(1) & SIZE_MASK; }",
]


@pytest.mark.parametrize(
    ("path", "code"), [*(("a.c", each) for each in C), *(("a.cc", each) for each in CPP)]
)
def test_the_file_is_read_whole(path, code):
    facts = facts_of(path, f"{code}\nint last(void) {{ return 0; }}\n")
    assert facts.diagnostic == ""
    assert "last" in {each.label for each in facts.definitions}


@pytest.mark.parametrize(
    "code", ["void f() {\n\tg(1)\n}", "void f() {\n\tCHECK(1 +)\n}", "template <class T void f();"]
)
def test_a_real_error_is_still_one(code):
    assert facts_of("a.cc", code).diagnostic.startswith("syntax error")


def test_a_conversion_keeps_its_name_after_a_macro():
    facts = facts_of("a.cc", "struct A { LIB_API operator bool() const NO_THROW { return true; } };")
    assert [each.name for each in facts.definitions] == ["A", "A.operator bool()"]


def test_an_annotated_pointer_keeps_its_type(project):
    project.write("""
        #- a.c
        struct regs { int status; };
        int read_status(void) { struct regs __iomem *base = 0; int __user = 1; return base->status + __user; }
    """)
    assert project.problems == {}
    assert project.targets("a.c::read_status", "references") == {"a.c::regs", "a.c::regs.status"}


def test_repaired_code_keeps_its_names_and_calls(project):
    project.write("""
        #- a.c
        #define heap_gen(name) /* defines \\
         * functions */ void name(void) { grow(); }
        void grow(void) {}
        heap_gen(, ages)
        void after(void) {}
        #- b.cc
        struct Tag { struct Kind {}; };
        struct Item { Item* operator->(); void run() {} };
        Item* Item::operator->() { return this; }
        template <class T, If<T>* = nullptr>
        void take(T value, Item* = nullptr) { value.run(); }
        void use(Item item) { item.operator->(); take(typename Tag::Kind()); }
    """)
    assert project.problems == {}
    assert project.targets("a.c::heap_gen", "calls") == {"a.c::grow"}
    assert project.targets("a.c", "calls") == {"a.c::heap_gen"}
    assert project.targets("b.cc::take(T,Item*)", "calls") == set()
    assert project.targets("b.cc::use(Item)", "calls") == {
        "b.cc::Item.operator->()",
        "b.cc::take(T,Item*)",
        "b.cc::Tag.Kind",
    }
