"""Shell scripts: functions, what is sourced and what is run."""

import json

import pytest

from graphify.cli.main import main
from tests.scenario import facts_of

OWN_FOLDER = [
    '. "$(dirname "$0")/lib.sh"',
    ". `dirname $0`/lib.sh",
    'source "${0%/*}/../ci/lib.sh"',
    'source "${BASH_SOURCE%/*}"/lib.sh',
    'readonly D="$(cd -- "$(dirname -- "${BASH_SOURCE[0]:-$0}")" &>/dev/null && pwd -P)"\n. "$D/lib.sh"',
    'D=$(dirname "$(readlink -f "$0")")\nf() { local lib="${D}/lib.sh"; . "$lib"; }',
    ': "${TOP:=$(git rev-parse --show-toplevel)}"\n. "$TOP/ci/lib.sh"',
    'cd "$(dirname "$0")/.." || exit\n. ci/lib.sh',
    'S=$0\nwhile [ -L "$S" ]; do S=$(readlink "$S"); S=$D/$S; done\n. "$(dirname "$S")/lib.sh"',
    '# shellcheck source=ci/lib.sh\n. "$1"',
    'for each in "${0%/*}"/l*.sh; do . "$each"; done',
]


def test_the_ways_to_name_a_file_to_source(project):
    files = {f"ci/{at}.sh": f"{text}\nlog hello\n" for at, text in enumerate(OWN_FOLDER)}
    unknown = {"ci/a.sh": '. "$OTHER/lib.sh"\nlog', "ci/b.sh": 'cd "$1"\n. ./lib.sh\nlog'}
    unknown["ci/c.sh"] = "mkdir /tmp/x && cd /tmp/x\n. ./lib.sh\nlog"
    project.write({**files, **unknown, "ci/lib.sh": "log() { :; }", "lib.sh": "log() { :; }"})
    for path in files:
        reached = {target for source, target in project.edges("imports") if source.startswith(path)}
        assert (reached, project.targets(path, "calls")) == ({"ci/lib.sh"}, {"ci/lib.sh::log"}), path
    assert not any(map(project.targets, unknown))


def test_a_call_reaches_the_definition_that_is_loaded_last(project):
    project.write("""
        #- main.sh
        ROOT=$(dirname "$0")
        greet() { :; }
        . "$ROOT/a.sh"
        if [ "$OS" = mac ]; then . "$ROOT/mac.sh"; fi
        log::info() { :; }
        finish() { :; }
        trap 'finish; rm -f x' EXIT
        echo "$(greet)" | log::info
        command finish
        cd() { builtin cd "$@"; }
        open_url
        #- a.sh
        . "$ROOT/b.sh"
        greet() { finish; other; }
        #- b.sh
        log::info() { :; }
        open_url() { :; }
        #- mac.sh
        open_url() { :; }
        #- apart.sh
        other() { :; }
    """)
    called = {"main.sh::finish", "a.sh::greet", "main.sh::log::info", "b.sh::open_url", "mac.sh::open_url"}
    assert project.targets("main.sh", "calls") == called
    assert project.edge("main.sh", "main.sh::finish", "calls")["lines"] == [7]
    assert not project.targets("main.sh::cd")
    assert project.targets("a.sh", "imports") == {"b.sh"}
    assert project.targets("a.sh::greet") == {"main.sh::finish"}
    assert project.edge("a.sh::greet", "main.sh::finish", "calls")["confidence"] == "INFERRED"
    assert project.edit("a.sh", "other;", "other again;").relinked == 1


def test_scripts_that_are_run(project):
    runs = {
        "a.sh": "./a.sh",
        "b.sh": "exec bash -eo pipefail b.sh",
        "tools/c.py": "sudo -u me env A=1 python3 -u tools/c.py",
        "d.js": 'timeout 5 node --require x "${0%/*}/d.js"',
        "tools/e.py": '(cd tools && "$PYTHON" e.py)',
        "f.py": "uv run --with x f.py",
    }
    others = "cat ./g.sh\nbash -c g.sh\ng.sh\npython -m g g.sh\ncommand -v ./g.sh\n"
    project.write({**dict.fromkeys([*runs, "g.sh"], ""), "all.sh": others + "\n".join(runs.values())})
    assert project.targets("all.sh", "calls") == set(runs)


@pytest.mark.parametrize(("one", "other"), [("a b", "ab"), ("a b", "a\nb"), ("a 'b c'", "a 'bc'")])
def test_only_layout_and_comments_leave_a_fingerprint_alone(one, other):
    def fingerprint(text):
        return facts_of("a.sh", text).fingerprint

    assert fingerprint(one) == fingerprint(f"# A note.\n  {one}  # Another.") != fingerprint(other)


def test_questions_and_gates(repo, capsys):
    def ask(*words):
        main([*words, "--root", str(repo.root)])
        return "".join(capsys.readouterr())

    repo.commit("""
        #- ci/run.sh
        . "$(dirname "$0")/lib.sh"
        . "$(dirname "$0")/gone.sh"
        [ -f ci/local.sh ] && . ci/local.sh
        spare() { :; }
        log_line start
        python tools/seed.py
        celery -A shop.jobs call send_mail
        #- ci/lib.sh
        log_line() { :; }
        #- ci/local.sh
        #- ci/loose.sh
        log_line
        #- ci/forgets.sh
        . ci/math.sh
        add
        #- ci/math.sh
        add() { :; }
        #- tools/seed.py
        #- shop/jobs.py
        def send_mail(): ...
        #- tests/test_run.py
        def test_run():
            assert open("ci/run.sh")
        #- tests/test_other.py
        def test_other(): ...
    """)
    assert "ci/loose.sh:1" in ask("callers", "log_line", "--possible")
    assert "ci/run.sh:7" in ask("callers", "send_mail", "--possible")
    checked = ask("check")
    assert (
        "placeholder: ci/gone.sh" in checked and "callable: spare" in checked and "send_mail" not in checked
    )
    for changed in ("ci/lib.sh", "tools/seed.py", "shop/jobs.py"):
        assert "tests/test_run.py" in ask("affected", "--tests", changed)
    assert "tests/test_run.py" in ask("affected", "--tests", "--narrow", "log_line")

    repo.put({"ci/lib.sh": "say() { :; }\n", "ci/forgets.sh": "add\n"})
    repo.git("mv", "tools/seed.py", "tools/fill.py")
    repo.git("rm", "ci/local.sh")
    found = [line.split(": ")[:2] for line in ask("review", "--working-tree").split("\n") if ".sh:" in line]
    assert {(place.strip(), severity) for place, severity in found} == {
        ("ci/run.sh:3", "warning"),
        ("ci/run.sh:5", "error"),
        ("ci/run.sh:6", "error"),
        ("ci/forgets.sh:1", "error"),
        ("ci/loose.sh:1", "warning"),
    }


def test_review_only_warns_where_something_unseen_may_supply_a_function(repo, capsys):
    own = "say() { :; }\nsay\n"
    repo.commit(
        {
            "outside.sh": own,
            "as_before.sh": f". /etc/profile\n{own}",
            "wrapper.sh": 'git() { command git -q "$@"; }\ngit pull\n',
            "main.sh": ". ./log.sh\n. ./db.sh\n",
            "log.sh": "log() { :; }\n",
            "db.sh": "connect() { log; }\n",
        }
    )
    repo.put({"outside.sh": '. "$TOOLS/say.sh"\nsay\n', "as_before.sh": ". /etc/profile\nsay\n"})
    repo.put({"wrapper.sh": "git pull\n", "main.sh": ". ./db.sh\n"})
    main(["review", "--working-tree", "--json", "--root", str(repo.root)])
    found = json.loads(capsys.readouterr().out)["findings"]
    assert {one["file"]: one["severity"] for one in found if one["gate"] == "stale_references"} == {
        "as_before.sh": "error",
        **dict.fromkeys(["outside.sh", "wrapper.sh", "db.sh"], "warning"),
    }


def test_a_file_with_no_suffix_is_read_while_its_first_line_names_a_shell(project):
    script = '#!/usr/bin/env bash\n. "${0%/*}/lib"\nlog\n'
    library = "#!/bin/sh -e\nlog() { :; }\n"
    assert project.write({"bin/tool": script, "bin/lib": library, "Makefile": "log() { :; }"}).files == 2
    assert project.targets("bin/tool") == {"bin/lib", "bin/lib::log"}
    assert project.write({"Makefile": "all:"}).changed == ()
    project.edit("bin/lib", "/bin/sh", "/usr/bin/perl")
    assert project.targets("bin/tool") == {"bin/lib"} and project.nodes["bin/lib"]["kind"] == "asset"
    project.edit("bin/lib", "/usr/bin/perl", "/bin/dash")
    assert project.targets("bin/tool", "calls") == {"bin/lib::log"}
