"""Sources that nest, or chain, nearly as far as any settings allow."""

from graphify.model.settings import MAX_CHAIN

MAX_DEPTH = 5000

# Each has a start, the text that opens a level, the middle, the text that closes a level, and how many
# levels of the syntax tree one of those levels is.
NESTED = {
    "lists.py": ("x = ", "[", "f()", "]", 1),
    "signs.py": ("x = ", "-", "f()", "", 1),
    "powers.py": ("x = ", "2 ** ", "f()", "", 1),
    "calls.py": ("", "f(", "f", ")", 2),
    "methods.py": ("f()", "", "", ".m()", 2),
    "lambdas.py": ("x = ", "lambda: ", "f()", "", 1),
    "lists.ts": ("x = ", "[\n", "f()", "]", 1),
    "calls.ts": ("", "f(\n", "f", ")", 2),
    "methods.ts": ("f()", "", "", "\n.m()", 2),
    "arrows.ts": ("export const x = ", "() =>\n", "f()", "", 1),
    "types.ts": ("export type A = ", "B<\n", "1", ">", 2),
    "blocks.js": ("", "{\n", "f()", "}", 1),
}
# Each has a start, what is repeated, and an end.
CHAINS = {
    "sum.py": ("x = (f()", "\n+ 1", ")"),
    "or.py": ("x = (f()", "\nor 1", ")"),
    "union.py": ("x: (int", "\n| f", ") = f()"),
    "sum.ts": ("export const x = f()", "\n+ 1", ""),
    "and.ts": ("export const x = f()", "\n&& 1", ""),
    "union.ts": ("export type A = 1", "\n| 2", ""),
    "Sum.java": ("class Sum { int f() {} int x = f()", "\n+ 1", "; }"),
}
# Nothing nests in these, but each line leads a linker to the one before it.
STEPS = {
    "aliases.py": ("a0 = f\n", "a{1} = a{0}\n", "a{0}()"),
    "locals.py": ("def g():\n a0 = f\n", " a{1} = a{0}()\n", " a{0}()"),
    "aliases.ts": ("const a0 = f\n", "const a{1} = a{0}\n", "a{0}()"),
}
_STEP_COUNT = 3000


def deep_sources():
    """Returns the files of one project, by path."""
    files = {}
    for path, (start, opening, middle, closing, levels) in NESTED.items():
        count = (MAX_DEPTH - 10) // levels
        files[f"nested/{path}"] = start + opening * count + middle + closing * count
    for path, (start, link, end) in CHAINS.items():
        files[f"chains/{path}"] = start + link * (MAX_CHAIN - 10) + end
    for path, (start, step, end) in STEPS.items():
        steps = "".join(step.format(number, number + 1) for number in range(_STEP_COUNT))
        files[f"steps/{path}"] = start + steps + end.format(_STEP_COUNT)
    definitions = {"py": "def f(): ...\n", "ts": "function f() {}\n", "js": "function f() {}\n", "java": ""}
    sources = {path: f"{definitions[path.rpartition('.')[2]]}{text}\n" for path, text in files.items()}
    return sources | {"graphify.toml": f"max_depth = {MAX_DEPTH}\n"}
