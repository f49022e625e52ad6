"""Files whose content decides their language, and what includes or links to them."""

from hypothesis import strategies as st

FILES = {
    "apple/cart.h": st.sampled_from(
        [
            "int total(void);",
            "static int total(void) { return 1; }",
            "@interface Cart\n@end\nint total(void);",
        ]
    ),
    "apple/cart.m": st.sampled_from(
        ["function total()\nend", '#import "cart.h"\nint total(void) { return 1; }']
    ),
    "apple/main.c": st.just('#include "cart.h"\nint main(void) { return total(); }'),
    "apple/init.lua": st.sampled_from(["function start() total() end", "local function start("]),
    "apple/README.md": st.just("[cart](cart.m) [header](cart.h) [start](init.lua#L1)"),
}
