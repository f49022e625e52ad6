// Prints graphify/languages/dotnet/csharp/library.txt from the running .NET. Run it with `dotnet run ListLibrary.cs`.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;

// Every public type of these is listed, so a name that is not among them is not theirs.
var namespaces = (
    " .Buffers .Collections .Collections.Concurrent .Collections.Generic .Collections.Immutable .Collections.ObjectModel" +
    " .ComponentModel .Diagnostics .Diagnostics.CodeAnalysis .Globalization .IO .Linq .Linq.Expressions .Net .Net.Http" +
    " .Reflection .Runtime.CompilerServices .Runtime.InteropServices .Runtime.Serialization .Text .Text.Json" +
    " .Text.RegularExpressions .Threading .Threading.Tasks").Split(' ').Select(each => "System" + each).ToHashSet();
// These have their members listed too, as have delegates and the interfaces of collections.
var detailed = (
    "Object String Array Enum ValueType Exception Type Nullable Lazy Tuple Span ReadOnlySpan Guid DateTime DateTimeOffset" +
    " TimeSpan Environment IDisposable IAsyncDisposable IEquatable IComparable IFormattable List Dictionary HashSet Queue" +
    " Stack LinkedList LinkedListNode SortedDictionary KeyValuePair KeyCollection ValueCollection ConcurrentDictionary" +
    " ConcurrentQueue ReadOnlyCollection Collection ImmutableArray Enumerable IGrouping ILookup Task ValueTask" +
    " ConfiguredTaskAwaitable ConfiguredValueTaskAwaitable TaskCompletionSource AsyncLocal ThreadLocal" +
    " CancellationTokenSource StringBuilder Path MemberInfo CultureInfo Activity").Split(' ').ToHashSet();

var folder = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
var types = Directory.GetFiles(folder, "System.*.dll").Where(file => !file.Contains("Native"))
    .SelectMany(file => Assembly.Load(Path.GetFileNameWithoutExtension(file)).GetExportedTypes())
    .Where(type => namespaces.Contains(type.Namespace ?? "") && (!type.IsNested || detailed.Contains(Bare(type))))
    .DistinctBy(Full).OrderBy(Full, StringComparer.Ordinal).ToList();
var listed = types.Select(Full).ToHashSet();
var repeats = types.CountBy(type => type.Name).ToDictionary();

Console.WriteLine($"# The types of .NET {Environment.Version.Major}, as tests/csharp/ListLibrary.cs prints them. `$` gives the arity.");
foreach (var type in types)
{
    var isDelegate = type.BaseType == typeof(MulticastDelegate);
    var isDetailed = detailed.Contains(Bare(type)) || (type.IsInterface && type.Namespace!.StartsWith("System.Collections"));
    var flags = new[] {
        type.IsInterface ? "interface" : "", type.IsValueType ? "struct" : "", type.IsEnum ? "enum" : "",
        type.IsSealed ? "final" : "", isDetailed ? "" : "open" };
    var inherited = type.GetInterfaces().Where(each => listed.Contains(Full(each)))
        .SelectMany(each => each.GetInterfaces()).Concat(type.BaseType?.GetInterfaces() ?? []);
    var bases = type.GetInterfaces().Except(inherited).Prepend(type.BaseType ?? typeof(object))
        .Where(each => each != typeof(object) && listed.Contains(Full(each)));
    var members = isDelegate ? [Method(type.GetMethod("Invoke")!, "()")] : Members(type, isDetailed);
    Console.WriteLine(string.Join('\t', Full(type) + Arguments(type.GetGenericArguments()), Words(flags), Words(bases.Select(Written)), Words(members)));
}

static string Words(IEnumerable<string> words) => string.Join(' ', words.Where(word => word != "").Distinct());
static string Bare(Type type) => type.Name.Split('`')[0];
static string Full(Type type) => $"{(type.IsNested ? Full(type.DeclaringType!) : type.Namespace)}.{type.Name.Replace('`', '$')}";
string Arguments(Type[] arguments) => arguments.Length == 0 ? "" : $"<{string.Join(',', arguments.Select(Written))}>";

string Written(Type type)
{
    if (type.IsGenericParameter) return (type.DeclaringMethod is null ? "T" : "M") + type.GenericParameterPosition;
    if (type.IsByRef) return $"ref<{Written(type.GetElementType()!)}>";
    if (type.IsArray) return Written(type.GetElementType()!) + "[]";
    if (type.IsPointer || type.IsFunctionPointer) return "pointer";
    if (!listed.Contains(Full(type))) return "?";
    return (repeats[type.Name] == 1 ? type.Name.Replace('`', '$') : Full(type)) + Arguments(type.GetGenericArguments());
}

string Result(Type type) => Written(type.IsByRef ? type.GetElementType()! : type);

string Method(MethodInfo method, string name, int omitted = 0)
{
    var parameters = method.GetParameters().SkipLast(omitted).Select(each =>
        each.IsDefined(typeof(ParamArrayAttribute)) ? Written(each.ParameterType.GetElementType()!) + "..." : Written(each.ParameterType));
    return $"{(method.IsStatic ? "+" : "")}{name}{Arguments(method.GetGenericArguments())}({string.Join(',', parameters)}){Result(method.ReturnType)}";
}

IEnumerable<string> Members(Type type, bool isDetailed)
{
    const BindingFlags own = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
    foreach (var method in type.GetMethods(own).Where(each => each.IsPublic || each.IsFamily).OrderBy(each => each.ToString(), StringComparer.Ordinal))
    {
        var parameters = method.GetParameters();
        if (method.Name == "op_Implicit") yield return Method(method, method.Name);
        else if (!isDetailed) continue;
        else if (method.Name.StartsWith("get_"))
            yield return parameters.Length > 0 ? Method(method, "this") : $"{(method.IsStatic ? "+" : "")}{method.Name[4..]}={Result(method.ReturnType)}";
        else if (!method.IsSpecialName)
            for (var omitted = 0; omitted <= parameters.Count(each => each.IsOptional); omitted++)
                yield return Method(method, method.Name, omitted);
    }
    foreach (var field in type.GetFields(own).Where(each => each.IsPublic && isDetailed))
        yield return $"{(field.IsStatic ? "+" : "")}{field.Name}={Written(field.FieldType)}";
}
