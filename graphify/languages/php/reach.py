"""Says how this language's code can be run unseen. It is imported at every start."""

from graphify.model.reach import Reach

REACH = Reach(
    manifests=("composer.json",),
    locks=("composer.lock", "symfony.lock"),
    loads_by_name=True,
    loads_by_path=True,
    scans_classes=True,
    standard_bases=r"ext:php:(\w+|PHPUnit\..*)",
    global_functions=True,
    computed_loads=(
        r"new\s+[$(]",
        r"require(?:_once)?\b[ (]*+(?:[^;\n]*\.\s*)?\$",
        r"include(?:_once)?\b[ (]*+(?:[^;\n]*\.\s*)?\$",
        r"ReflectionClass\(\s*\$(?!this\b)",
        r"class_exists\(\s*\$",
        r"eval\(",
    ),
    starts_programs=(
        r"proc_open\(",
        r"shell_exec\(",
        r"exec\((?<![\w>:]exec\()",
        r"passthru\(",
        r"Process\(",
        "PHP_BINARY",
        "WebDriver",
        r"browse\(",
    ),
    live_comments=(
        r"@(?:dataProvider|depends|test|testWith|before|after|beforeClass|afterClass|requires|group)\b.*",
        r"@(?:runInSeparateProcess|backupGlobals|expectedException\w*)\b.*",
        # Doctrine's annotations, which are read at run time.
        r"@[A-Z][\w\\]*\(.*",
    ),
)
