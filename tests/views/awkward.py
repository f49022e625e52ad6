"""A project whose names, paths and documentation mean something in each of the output formats."""

MARKUP = '</script><img src=x onerror="document.title=1"><!-- &amp; \\N `a` [b](c) | *d* $$e$$ %%{init}%%'
PATHS = [
    '<b>"x"&lt;.py',
    "=1+1.py",
    "@sum.py",
    "a\x01\x1b[2J\n\uffff.py",
    "back\\.py",
    "`|tick.py",
    "naïve 名.py",
]

FILES = {
    "lib.py": f"def shared(text={MARKUP!r}):\n    {MARKUP!r}\n",
    "notes.md": '# =cmd `</script><img src=x>`\n\n[gone](<-gone "it".md>)\n',
    **dict.fromkeys(PATHS, "from lib import shared\ndef _lonely(): shared()\n"),
}
