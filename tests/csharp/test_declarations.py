def names(project):
    return {name.partition("::")[2]: node["kind"] for name, node in project.nodes.items() if "::" in name}


def test_ids_and_kinds(project):
    project.write("""
        #- A.cs
        namespace N {
            delegate void D();
            enum E { One }
            record R(int X);
            interface I { void M(); }
            /// <summary>
            /// Holds <see cref="R"/>.
            /// </summary>
            class A : I {
                int a, b; int P { get; set; } event D Done;
                static A() {} A() {}
                int this[int at] => 1;
                void I.M() { void Inner() {} }
                public int F<T>(ref int n, params T[] rest) => 1;
            }
            class A<T> {}
        }
    """)
    methods = ["R.R(int)", "I.M()", "A.static A()", "A.A()", "A.this(int)", "A.I.M()", "A.F(ref int,T[])"]
    assert names(project) == {
        "D": "type",
        "A.I.M().Inner()": "function",
        **dict.fromkeys(["E", "R", "I", "A", "A#2"], "class"),
        **dict.fromkeys(["E.One", "R.X", "A.a", "A.b", "A.P", "A.Done"], "variable"),
        **dict.fromkeys(methods, "method"),
    }
    assert (
        project.nodes["A.cs::A.F(ref int,T[])"]["signature"] == "public int F<T>(ref int n, params T[] rest)"
    )


def test_bases_overrides_and_references(project):
    project.write("""
        #- Base.cs
        interface I { int P { get; } void M(); }
        class Base { public Base(int n) {} public virtual void V() {} public void Plain() {} }
        class MarkAttribute : System.Attribute {}
        #- A.cs
        [Mark] class A(int n) : Base(n), I, System.IDisposable {
            public int P => n;
            void I.M() { _ = new A(P); }
            public override void V() {}
            public new void Plain() {}
        }
    """)
    assert project.targets("A.cs::A", "inherits") == {"Base.cs::Base"}
    assert project.targets("A.cs::A", "implements") == {"Base.cs::I", "ext:csharp:System.IDisposable"}
    assert project.targets("A.cs::A", "references") == {"Base.cs::MarkAttribute"}
    assert project.targets("A.cs::A.A(int)", "calls") == {"Base.cs::Base.Base(int)"}
    assert "A.cs::A.P" in project.targets("A.cs::A.I.M()", "references")
    assert project.edges("overrides") == {
        ("A.cs::A.P", "Base.cs::I.P"),
        ("A.cs::A.I.M()", "Base.cs::I.M()"),
        ("A.cs::A.V()", "Base.cs::Base.V()"),
    }


CONDITIONAL = """class A {
#region It's here
#if NEW
    void Both() { One(); }
#else
    void Both() { Two(); }
#endif
#if !NEW
    void Split(string text) {
#else
    void Split(int n) {
#endif
        var text = @"
#if false
";
        One();
    }
#if false
    Not code at all.
#endif
    void One() {} void Two() {}
#endregion
}
"""


def test_conditional_code(project):
    project.write({"A.cs": CONDITIONAL})
    assert not project.problems
    assert set(names(project)) == {"A", "A.Both()", "A.Split(int)", "A.One()", "A.Two()"}
    assert project.targets("A.cs::A.Both()", "calls") == {"A.cs::A.One()", "A.cs::A.Two()"}
    assert project.targets("A.cs::A.Split(int)", "calls") == {"A.cs::A.One()"}
    before = project.nodes["A.cs::A"]["fingerprint"]
    project.edit("A.cs", "It's here", "Members")
    assert project.nodes["A.cs::A"]["fingerprint"] == before
    project.edit("A.cs", "string text", "char text")
    assert project.nodes["A.cs::A"]["fingerprint"] != before
