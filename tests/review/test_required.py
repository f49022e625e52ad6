"""The `signature` gate, where a component or a base type comes to require a member."""

import pytest


@pytest.fixture
def outcome(judged):
    def outcome(before, after):
        found = judged(before, after, ("signature",)).findings["signature"]
        return [(each.severity, each.place, each.message) for each in found]

    return outcome


COMPONENTS = {
    "function": "export function Card(props: Props) { return <b />; }",
    "destructured": "export const Card = ({ title }: Props) => <b />;",
    "annotated": "export const Card: React.FC<Props> = (props) => <b />;",
    "memo": "export const Card = React.memo((props: Readonly<Props>) => <b />);",
    "forwardRef": "export const Card = React.forwardRef<HTMLElement, Props>((props, ref) => <b />);",
    "class": "export class Card extends React.Component<Props> { render() { return <b />; } }",
    "extended": "interface All extends Props { x?: 1 }\nexport function Card(props: All & { y?: 1 }) {}",
    "omitting another": "export function Card(props: Omit<Props, 'other'>) {}",
}
LENIENT_COMPONENTS = {
    "partial": "export function Card(props: Partial<Props>) {}",
    "picked": "export function Card(props: Pick<Props, 'title'>) {}",
    "omitted": "export function Card(props: Omit<Props, 'size'>) {}",
    "mapped": "export function Card(props: { [K in keyof Props]?: Props[K] }) {}",
    "one of two": "export function Card(props: Props | { title: string }) {}",
    "defaults": "export function Card(props: Props) {}\nCard.defaultProps = { size: 1 };",
}


def with_new_prop(outcome, component, prop="size: number", element='<Card title="a" />', suffix="tsx"):
    before = {
        "props.ts": "export interface Props { title: string }",
        "Card.tsx": f"import React from 'react';\nimport {{ Props }} from './props';\n{component}",
        f"App.{suffix}": f"import {{ Card }} from './Card';\nexport const App = (all) => {element};",
    }
    return outcome(before, f"#- props.ts\nexport interface Props {{ title: string; {prop} }}")


@pytest.mark.parametrize("component", COMPONENTS.values(), ids=COMPONENTS)
def test_a_new_required_prop_fails_where_it_is_left_out(outcome, component):
    assert with_new_prop(outcome, component) == [
        ("error", "App.tsx:2", "uses Card.tsx::Card without `size`, which it requires")
    ]


@pytest.mark.parametrize("component", LENIENT_COMPONENTS.values(), ids=LENIENT_COMPONENTS)
def test_a_component_need_not_require_all_that_its_props_do(outcome, component):
    assert with_new_prop(outcome, component) == []


@pytest.mark.parametrize(
    ("prop", "element", "suffix", "severities"),
    [
        ("size?: number", '<Card title="a" />', "tsx", []),
        ("size: number", '<Card title="a" size={1} />', "tsx", []),
        ("size: number", "<Card {...all} />", "tsx", []),
        ("children: unknown", '<Card title="a">text</Card>', "tsx", []),
        ("children: unknown", '<Card title="a" />', "tsx", ["error"]),
        ("onClose(): void", '<Card title="a" />', "tsx", ["error"]),
        ("size: number", '<Card title="a" />', "jsx", ["warning"]),
        ("size: number", '/* @ts-expect-error */ <Card title="a" />', "tsx", ["warning"]),
        ("other?: number", "<Card />", "tsx", []),
    ],
)
def test_what_an_element_must_give(outcome, prop, element, suffix, severities):
    found = with_new_prop(outcome, COMPONENTS["function"], prop, element, suffix)
    assert [each[0] for each in found] == severities


# A base with a place for one more member, an implementer in another file, and members to put there.
LANGUAGES = {
    "python": (
        "base.py",
        "import abc\nclass Shape(abc.ABC):\n    @abc.abstractmethod\n    def area(self): ...\nMORE",
        {"square.py": "from base import Shape\nclass Square(Shape):\n    def area(self): ...\nMORE"},
        "    @abc.abstractmethod\n    def sides(self): ...",
        "    def sides(self): ...",
        "    def sides(self): return 4",
    ),
    "typescript interface": (
        "base.ts",
        "export interface Shape { area(): number; MORE }",
        {"square.ts": "import { Shape } from './base';\nclass Square implements Shape { area() {} MORE }"},
        "sides: number",
        "sides?: number",
        "constructor(public sides: number) {}",
    ),
    "typescript class": (
        "base.ts",
        "export abstract class Shape { abstract area(): number; MORE }",
        {"square.ts": "import { Shape } from './base';\nclass Square extends Shape { area() {} MORE }"},
        "abstract sides(): number",
        "sides() { return 0; }",
        "sides = () => 4",
    ),
    "java": (
        "Shape.java",
        "interface Shape { int area(); MORE }",
        {"Square.java": "\nclass Square implements Shape, Cloneable { public int area() {} MORE }"},
        "int area(int scale);",
        "default int area(int scale) { return 0; }",
        "public int area(int scale) { return 4; }",
    ),
    "csharp": (
        "IShape.cs",
        "interface IShape { int Area(); MORE }",
        {"Square.cs": "\nclass Square : IShape { public int Area() => 1; MORE }"},
        "int Sides { get; }",
        "int Sides => 0;",
        "int IShape.Sides => 4;",
    ),
    "rust": (
        "src/lib.rs",
        "mod square;\npub trait Named { fn name(&self); }\npub trait Shape: Named { fn area(&self); MORE }",
        {
            "src/square.rs": "\nstruct Square; impl crate::Shape for Square { fn area(&self) {} MORE }\n"
            "impl crate::Named for Square { fn name(&self) {} }",
            "Cargo.toml": '[package]\nname = "shapes"',
        },
        "fn sides(&self);",
        "fn sides(&self) {}",
        "fn sides(&self) {}",
    ),
    "c++": (
        "shape.hpp",
        "struct Shape { virtual int area() = 0; MORE };\nstruct Flat : Shape {};",
        {
            "square.hpp": '#include "shape.hpp"\nstruct Square : Flat { int area() override; MORE };',
            "square.cpp": '#include "square.hpp"\nint Square::area() { return 1; }',
        },
        "virtual int sides() = 0;",
        "virtual int sides() { return 0; }",
        "int sides() override { return 4; }",
    ),
}


def files(language, in_base="", in_implementer=""):
    path, base, others = LANGUAGES[language][:3]
    filled = {name: text.replace("MORE", in_implementer) for name, text in others.items()}
    return {path: base.replace("MORE", in_base), **filled}


def as_text(contents):
    return "".join(f"#- {path}\n{text}\n" for path, text in contents.items())


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_required_member_fails_where_an_implementer_lacks_it(outcome, language):
    _, _, others, required, default, supplied = LANGUAGES[language]
    [(severity, place, message)] = outcome(files(language), as_text(files(language, required)))
    assert (severity, place) == ("error", f"{next(iter(others))}:2") and "Square" in message
    assert outcome(files(language), as_text(files(language, default))) == []
    assert outcome(files(language), as_text(files(language, required, supplied))) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_required_member_may_lose_neither_its_default_nor_its_implementation(outcome, language):
    *_, required, default, supplied = LANGUAGES[language]
    broken = as_text(files(language, required))
    assert [each[0] for each in outcome(files(language, default), broken)] == ["error"]
    assert [each[0] for each in outcome(files(language, required, supplied), broken)] == ["error"]


@pytest.mark.parametrize(
    ("implementer", "severities"),
    [
        ("abstract class A implements Named {}", []),
        ("class B { public String getName() { return null; } }\nclass A extends B implements Named {}", []),
        ("abstract class B implements Named {}\nclass A extends B {}", ["error"]),
        ("class A { Named make() { return new Named() {}; } }", ["error"]),
        ("class A extends Thread implements Named {}", ["warning"]),
        ("@lombok.Getter class A implements Named { String name; }", ["warning"]),
        ("@lombok.Getter class A implements Named { String other; }", ["error"]),
    ],
)
def test_what_may_supply_a_member(outcome, implementer, severities):
    before = {"Named.java": "interface Named {}", "A.java": implementer}
    found = outcome(before, "#- Named.java\ninterface Named { String getName(); }")
    assert [each[0] for each in found] == severities


def test_another_part_of_a_class_may_supply_a_member(outcome):
    before = {"I.cs": "interface I {}", "A.cs": "partial class A : I {}", "More.cs": "partial class A {}"}
    after = "#- I.cs\ninterface I { void Run(); }\n#- More.cs\npartial class A { public void Run() {} }"
    assert outcome(before, after) == []


def test_a_go_struct_that_embeds_an_interface_lacks_nothing(outcome):
    source = "package p\ntype Shape interface { Area(); MORE }\ntype W struct { Shape }\nfunc (W) Area() {}\n"
    before = {"go.mod": "module p", "p.go": source.replace("MORE", "")}
    assert outcome(before, "#- p.go\n" + source.replace("MORE", "Sides()")) == []


def test_an_overload_stands_for_one_member_only(outcome):
    before = {
        "I.java": "interface I { void run(int n); }",
        "A.java": "class A implements I { public void run(int n) {} }",
    }
    found = outcome(before, "#- I.java\ninterface I { void run(int n); void run(String s); }")
    assert [each[2] for each in found] == ["A lacks I.java::I.run(String), which is required"]


def test_an_enum_has_a_name_of_its_own(outcome):
    before = {"I.java": "interface I {}", "E.java": "enum E implements I { A }"}
    assert [each[0] for each in outcome(before, "#- I.java\ninterface I { String name(); }")] == ["warning"]


def test_a_merged_interface_supplies_its_class(outcome):
    source = "interface I { MORE }\ninterface Q { run(): void }\nclass Q implements I {}\n"
    assert (
        outcome({"a.ts": source.replace("MORE", "")}, "#- a.ts\n" + source.replace("MORE", "run(): void"))
        == []
    )
