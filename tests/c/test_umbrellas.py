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
