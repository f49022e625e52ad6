"""Headers that include many others: what they make visible, and how the work grows with their size."""

import pytest

from tests.work import growth


def part(number, includes=""):
    """Returns a header with a macro, a type and a function, and a source that uses the header before it."""
    before = max(number - 1, 0)
    return {
        f"h{number}.h": f"""{includes}
            #define M{number}(x) x
            typedef struct s{number} {{ int size; }} t{number};
            int f{number}(t{number} *item);""",
        f"c{number}.c": f"""#include "all.h"
            static int check(void) {{ return 0; }}
            int f{number}(t{number} *item) {{ return M{before}(f{before}(0)) + item->size + check(); }}""",
    }


def flat(count, includes=""):
    files = {path: text for number in range(count) for path, text in part(number, includes).items()}
    return files | {"all.h": "".join(f'#include "h{number}.h"\n' for number in range(count))}


def cyclic(count):
    return flat(count, '#include "all.h"')


def nested(count):
    """Returns a binary tree of umbrellas, in which none has more than three includes."""
    files = flat(count)
    for number in range(count):
        below = [f"u{each}.h" for each in (2 * number + 1, 2 * number + 2) if each < count]
        files[f"u{number}.h" if number else "all.h"] = "".join(
            f'#include "{each}"\n' for each in (f"h{number}.h", *below)
        )
    return files


def with_opaque_type(count):
    """Returns headers that all mention a struct which none defines."""
    files = flat(count, "struct context;")
    users = {
        path: f"{text}\nstruct context *in_{path[:-2]};" for path, text in files.items() if path[0] == "c"
    }
    return files | users | {"context.c": '#include "all.h"\nstruct context { int depth; };'}


@pytest.mark.parametrize("shape", [flat, cyclic, nested, with_opaque_type])
def test_questions_grow_with_the_number_of_headers(tmp_path, shape):
    assert growth(tmp_path, shape) < 6


@pytest.mark.parametrize("shape", [flat, cyclic, nested])
def test_a_new_header_relinks_only_itself_and_the_umbrella(project, shape):
    project.write(shape(20))
    grown = {path: text for path, text in shape(21).items() if path != "c20.c"}
    summary = project.write(grown)
    assert summary.relinked == len(summary.changed) <= 3
    assert project.targets("c19.c::f19", "calls") == {"h18.h::M18", "c18.c::f18", "c19.c::check"}


def test_a_header_that_leaves_the_umbrella_relinks_its_users(project):
    project.write(flat(20))
    assert project.edit("all.h", '#include "h7.h"\n', "").relinked == 3
    assert project.targets("c8.c::f8", "calls") == {"ext:c:M7", "ext:c:f7", "c8.c::check"}


@pytest.mark.parametrize("umbrellas", [1, 6])
def test_the_nearest_using_comes_first_as_without_umbrellas(project, umbrellas):
    project.write(
        {f"u{each}.hpp": '#include "far.hpp"\n#include "names.hpp"\n' for each in range(umbrellas)}
        | {
            "far.hpp": '#include "farther.hpp"\n',
            "farther.hpp": "using one::run;\n",
            "names.hpp": "namespace own { void stop() {} }\n",
            "near.hpp": '#include "nearer.hpp"\n',
            "nearer.hpp": "using two::run;\n",
            "main.cpp": "".join(f'#include "u{each}.hpp"\n' for each in range(umbrellas))
            + '#include "near.hpp"\nint main() { run(); own::stop(); }\n',
        }
    )
    assert project.targets("main.cpp::main()", "calls") == {"ext:c:two.run", "names.hpp::own.stop()"}


def drivers(count):
    """Returns sources that each call through a field `run` of their own struct, and a tree of headers.

    No header is an umbrella by its contents.
    """
    files = {}
    for n in range(count):
        below = "".join(f"#include <h{each}.h>\n" for each in (2 * n + 1, 2 * n + 2) if each < count)
        files[f"include/h{n}.h"] = f"{below}int h{n}(void), a{n}(void), b{n}(void);"
        files[f"d{n}.c"] = f"""#include <h0.h>
            struct s{n} {{ int (*run)(void); }};
            int h{n}(void) {{ return 0; }}
            int start{n}(struct s{n} *item) {{ item->run = h0; return item->run(); }}"""
    return files


def drivers_with_own_names(count):
    return {path: text.replace("run", f"run_{path[:-2]}") for path, text in drivers(count).items()}


@pytest.mark.parametrize("shape", [drivers, drivers_with_own_names])
def test_questions_grow_with_the_number_of_drivers(tmp_path, shape):
    assert growth(tmp_path, shape, size=10) < 6


def test_a_stored_function_follows_what_lies_behind_a_public_header(project):
    project.write(
        {
            "include/all.h": "#include <old.h>\n",
            "include/old.h": "static int step(void) { return 0; }\n",
            "include/new.h": "static int step(void) { return 1; }\n",
            "include/other.h": "#include <old.h>\n",
            "hook.h": "int (*hook)(void);\n",
            "set.c": '#include <all.h>\n#include "hook.h"\nvoid set(void) { hook = step; }\n',
            "use.c": '#include "hook.h"\nint use(void) { return hook(); }\n',
        }
    )
    assert project.targets("use.c::use", "calls") == {"include/old.h::step"}
    project.edit("include/all.h", "old.h", "new.h")
    assert project.targets("use.c::use", "calls") == {"include/new.h::step"}
    project.edit("set.c", "all.h", "other.h")
    assert project.targets("use.c::use", "calls") == {"include/old.h::step"}
    project.delete("use.c")
