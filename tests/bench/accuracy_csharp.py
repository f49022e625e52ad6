"""Scores C# calls against Roslyn: `python -m tests.bench.accuracy_csharp REPO`. Needs the .NET SDK.

MSBuild says which files, symbols, usings and references each project has for the SDK's own framework.
Roslyn compiles them, without NuGet packages, lists the call sites and says what each resolves to. Where a
written constructor is called, only that constructor counts towards recall, not its class.
"""

import json
import re
import shutil
import tempfile
from graphlib import TopologicalSorter
from pathlib import Path

from tests.bench import accuracy, oracles


def dotnet(*arguments, cwd=None):
    return oracles.output("dotnet", *arguments, cwd=cwd)


def using(item):
    alias = f"{item['Alias']} = " if item.get("Alias") else ""
    return f"global using {'static ' * (item.get('Static', '').lower() == 'true')}{alias}{item['Identity']};"


def describe(root, project, major, scratch):
    asked = [
        "-getItem:Compile,Using,ProjectReference,InternalsVisibleTo",
        "-getProperty:DefineConstants,AssemblyName,AssemblyOriginatorKeyFile",
    ]
    # Away from the repository, whose global.json may ask for another SDK.
    answer = json.loads(dotnet("msbuild", project, f"-p:TargetFramework=net{major}.0", *asked, cwd=scratch))
    items, properties = answer["Items"], answer["Properties"]
    files = [Path(item["FullPath"]) for item in items["Compile"]]
    key = project.parent / properties["AssemblyOriginatorKeyFile"].replace("\\", "/")
    friend = '[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("{Identity}")]'
    versions = [f"NET{each}_0_OR_GREATER" for each in range(5, major + 1)]
    return {
        "Path": str(project),
        # What a signed assembly shares with its friends, it shares only if they are signed too.
        "Key": str(key) if key.is_file() else None,
        "Name": properties["AssemblyName"],
        "Files": [
            str(each.relative_to(root)) for each in files if each.is_relative_to(root) and each.exists()
        ],
        "Symbols": [*re.findall(r"\w+", properties["DefineConstants"]), "NET", "NETCOREAPP", *versions],
        "References": [item["FullPath"] for item in items["ProjectReference"]],
        "Generated": "\n".join(
            [*map(using, items["Using"]), *map(friend.format_map, items["InternalsVisibleTo"])]
        ),
    }


def in_order(projects):
    """Each after those that it refers to, and with their references added to its own."""
    known = {project["Path"]: project for project in projects}
    direct = {path: [each for each in known[path]["References"] if each in known] for path in known}
    for path in TopologicalSorter(direct).static_order():
        indirect = [far for near in direct[path] for far in known[near]["References"]]
        known[path]["References"] = sorted({*direct[path], *indirect})
        yield known[path]


def compile_oracle(sdk, major, framework, scratch):
    roslyn = sdk / "Roslyn" / "bincore"
    libraries = [
        shutil.copy(roslyn / f"Microsoft.CodeAnalysis{part}.dll", scratch) for part in ("", ".CSharp")
    ]
    references = [f"-r:{each}" for each in (*libraries, *framework.glob("*.dll"))]
    source = oracles.source("RoslynCalls.cs")
    dotnet(roslyn / "csc.dll", "-nologo", f"-out:{scratch / 'oracle.dll'}", *references, source)
    runtime = {"framework": {"name": "Microsoft.NETCore.App", "version": f"{major}.0.0"}}
    (scratch / "oracle.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": runtime}))
    return scratch / "oracle.dll"


def ask_roslyn(root):
    version, folder = re.findall(r"(\S+) \[(.*)\]", dotnet("--list-sdks"))[-1]
    major = int(version.partition(".")[0])
    framework = max(Path(folder).parent.glob(f"packs/Microsoft.NETCore.App.Ref/*/ref/net{major}.0"))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        projects = [describe(root, each, major, scratch) for each in sorted(root.rglob("*.csproj"))]
        (scratch / "projects.json").write_text(json.dumps(list(in_order(projects))))
        oracle = compile_oracle(Path(folder, version), major, framework, scratch)
        rows = map(json.loads, dotnet(oracle, scratch / "projects.json", framework, cwd=root).splitlines())
    # A file that several projects compile counts once.
    return list({tuple(row[:3]): row for row in reversed(list(rows))}.values())[::-1]


def sites(root, rows):
    definitions = oracles.definitions(root)

    def node_at(path, name, is_callable, line):
        kinds = ("method", "function") if is_callable else ("class", "type")
        around = [
            each
            for each in definitions[path, name]
            if each.kind in kinds and each.line <= line <= each.end_line
        ]
        return oracles.last_or_miss(around, path, name, line)

    for *site, answered, declared in rows:
        targets = [frozenset(node_at(*part) for part in parts) for parts in declared if parts]
        expected, confirmed = [*targets, frozenset(), frozenset()][:2]
        yield accuracy.Site(*site, answered, expected, confirmed, answered and not targets)


def main():
    arguments = accuracy.argument_parser(__doc__).parse_args()
    root = arguments.repository.resolve()
    rows = oracles.cached(arguments.cache, lambda: ask_roslyn(root))
    graph = accuracy.build(root)
    accuracy.judge(sites(root, rows), graph, arguments)


if __name__ == "__main__":
    main()
