"""Says how this language's code can be run unseen. It is imported at every start."""

from graphify.model.reach import Reach

REACH = Reach(
    splits_types=True,
    global_functions=True,
    computed_loads=(r"dlsym\(", r"GetProcAddress\("),
    starts_programs=(r"system\(", r"popen\(", r"exec[lv]p?e?\(", r"spawn\w*\(", "CreateProcess"),
)
