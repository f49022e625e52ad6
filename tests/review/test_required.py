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
