"""Style sheets, images and data files that are moved or deleted while they are still imported."""

import pytest

APP = """
    #- tsconfig.json
    {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
    #- src/style.css
    body { margin: 0 }
    #- src/logo.svg
    <svg />
    #- src/words.json
    {"hello": "Hello"}
    #- src/app.ts
    import './style.css'
    import logo from '@/logo.svg'
    import address from './logo.svg?url'
    import words from './words.json'
    export const more = () => import('@/words.json')
"""


@pytest.mark.parametrize(
    ("name", "lines"), [("style.css", [1]), ("logo.svg", [2, 3]), ("words.json", [4, 5])]
)
def test_a_deleted_asset(stale, name, lines):
    assert stale(APP, f"#- src/{name}\n(gone)\n") == [f"src/app.ts:{line}" for line in lines]


def test_a_moved_asset_is_suggested(judged):
    after = "#- src/style.css\n(gone)\n#- src/styles/main.css\nbody { margin: 0 }\n"
    (found,) = judged(APP, after, ("stale_references",)).findings["stale_references"]
    assert (found.severity, found.message) == ("error", "imports src/style.css, which was moved")
    assert found.suggestion == "src/styles/main.css"


def test_the_import_follows(stale):
    after = "#- a.css\n(gone)\n#- css/a.css\n#- a.ts\nimport './css/a.css'\n"
    assert stale("#- a.css\n#- a.ts\nimport './a.css'\n", after) == []


def test_the_importer_moves_away(stale):
    code = "import './a.css'\nexport function show(one: number) { return one * 2 }\n"
    assert stale(f"#- a.css\n#- a.ts\n{code}", f"#- a.ts\n(gone)\n#- deep/a.ts\n{code}") == ["deep/a.ts:1"]


def test_an_import_that_never_resolved_is_not_blamed(stale):
    assert stale("#- a.css\n#- a.ts\nimport './a.css'\nimport './b.css'\n", "#- a.css\n(gone)\n") == [
        "a.ts:1"
    ]


def test_what_the_graph_does_not_follow_only_warns(stale):
    before = """
        #- static/img/logo.png
        #- static/dark/logo.png
        #- README.md
        ![](static/img/logo.png)
        #- page.html
        <img src="{% static 'img/logo.png' %}">
        <img src="{% static 'dark/logo.png' %}">
        #- app.ts
        import logo from '~/img/logo.png'
    """
    assert stale(before, "#- static/img/logo.png\n(gone)\n") == ["README.md:1?", "app.ts:1?", "page.html:1?"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('@use "../base/colors" as c;', ["ui/a.scss:1"]),
        ("@import url('../base/_colors.scss');", ["ui/a.scss:1"]),
        ('/* Once:\n@use "../base/colors";\n*/', []),
        ('@use "colors";', []),
    ],
)
@pytest.mark.parametrize(("start", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_an_import_in_a_style_sheet(stale, line, expected, start, ending):
    before = {"base/_colors.scss": "", "ui/a.scss": start + line.replace("\n", ending) + ending}
    assert stale(before, "#- base/_colors.scss\n(gone)\n") == expected


def test_an_asset_that_is_now_generated(stale):
    assert stale("#- a.css\n#- a.ts\nimport './a.css'\n", "#- a.css\n(gone)\n#- .gitignore\n/a.css\n") == []
