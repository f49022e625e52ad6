"""What an export leads to is worked out once, and is the same for every importer."""

from collections import Counter

import graphify
from graphify.languages.javascript.checking import sharing

_USER = "import { Made, Card } from './index'\nnew Made()\nexport const page = <Card />"


def test_importers_share_one_evaluation_and_all_follow_a_change(project, monkeypatch):
    asked, answer_afresh = Counter(), sharing._answer_afresh

    def counted(lookup, question, path, key, for_props):
        asked[question.__name__, path, key] += 1
        return answer_afresh(lookup, question, path, key, for_props)

    users = [f"user{number}.tsx" for number in range(3)]
    project.put(
        {
            "base.ts": "export class Base { constructor() {} }\nexport interface Props { title: string }",
            "made.ts": "import { Base, Props } from './base'\n"
            "export class Made extends Base {}\nexport function Card(props: Props) {}",
            "index.ts": "export { Made, Card } from './made'",
            **dict.fromkeys(users, _USER),
        }
    )
    with monkeypatch.context() as patched:
        patched.setattr(sharing, "_answer_afresh", counted)
        graphify.update(project.root)
    project.update()
    assert asked["callees", "index.ts", ":Made"] == asked["required_props", "index.ts", ":Card"] == 1
    for user in users:
        assert project.targets(user, "calls") == {"made.ts::Made", "base.ts::Base.constructor"}
        assert [one.member for one in project.sites(user).omissions] == ["title"]

    project.write({"base.ts": "export class Base {}\nexport interface Props { title?: string }"})
    for user in users:
        assert project.targets(user, "calls") == {"made.ts::Made"}
        assert project.sites(user).omissions == []


def test_an_answer_in_a_cycle_does_not_depend_on_who_asks_first(project):
    project.write("""
        #- a.ts
        import { B } from './b'
        export class A extends B {}
        #- b.ts
        import { A } from './a'
        export class B extends A { constructor() {} }
        #- first.ts
        import { A } from './a'; new A()
        #- second.ts
        import { B } from './b'; new B()
        import { A } from './a'; new A()
    """)
    before = project.targets("second.ts", "calls")
    assert before == {"a.ts::A", "b.ts::B", "b.ts::B.constructor"}
    assert project.edit("second.ts", "new B()", "new B();").relinked == 1
    assert project.targets("second.ts", "calls") == before
