// Lists the call sites of the projects that a JSON file describes, in dependency order, with what Roslyn binds them to.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var framework = args.Skip(1).SelectMany(folder => Directory.GetFiles(folder, "*.dll")).Select(file => (MetadataReference)MetadataReference.CreateFromFile(file)).ToList();
var built = new Dictionary<string, MetadataReference>();
foreach (var project in JsonSerializer.Deserialize<Project[]>(File.ReadAllText(args[0])))
{
    var syntax = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: project.Symbols);
    var trees = project.Files.Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), syntax, file)).ToList();
    var compilation = CSharpCompilation.Create(
        project.Name,
        trees.Append(CSharpSyntaxTree.ParseText(project.Generated, syntax)),
        framework.Concat(project.References.Select(each => built[each])),
        new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true, cryptoKeyFile: project.Key, publicSign: project.Key != null));
    built[project.Path] = compilation.ToMetadataReference();
    foreach (var tree in trees)
    {
        var model = compilation.GetSemanticModel(tree);
        foreach (var node in tree.GetRoot().DescendantNodes())
            if (Called(node) is { } name && name.Text != "nameof")
                Print(model, node, name);
    }
}

static SyntaxToken? Called(SyntaxNode node) => node switch
{
    InvocationExpressionSyntax call => Name(call.Expression),
    ObjectCreationExpressionSyntax made => Name(made.Type),
    ImplicitObjectCreationExpressionSyntax made => made.NewKeyword,
    ConstructorInitializerSyntax chain => chain.ThisOrBaseKeyword,
    PrimaryConstructorBaseTypeSyntax chain => Name(chain.Type),
    _ => null,
};

static SyntaxToken? Name(SyntaxNode node) => node switch
{
    SimpleNameSyntax name => name.Identifier,
    MemberAccessExpressionSyntax access => access.Name.Identifier,
    MemberBindingExpressionSyntax access => access.Name.Identifier,
    QualifiedNameSyntax name => name.Right.Identifier,
    AliasQualifiedNameSyntax name => name.Name.Identifier,
    _ => null,
};

static void Print(SemanticModel model, SyntaxNode node, SyntaxToken name)
{
    var method = model.GetSymbolInfo(node).Symbol as IMethodSymbol;
    var targets = new List<ISymbol>();
    if (method is { MethodKind: not MethodKind.DelegateInvoke, IsImplicitlyDeclared: false })
        targets.Add(method.PartialImplementationPart ?? method);
    if (method is { MethodKind: MethodKind.Constructor })
        targets.Add(method.ContainingType);
    var declared = targets.Select(target => target.Locations.Where(each => each.IsInSource).Select(each =>
        new object[] { each.SourceTree.FilePath, target.Name == ".ctor" ? target.ContainingType.Name : target.Name, target is IMethodSymbol, each.GetLineSpan().StartLinePosition.Line + 1 }));
    var line = node.SyntaxTree.GetText().Lines.GetLineFromPosition(name.SpanStart);
    var column = Encoding.UTF8.GetByteCount(line.ToString()[..(name.SpanStart - line.Start)]);
    var kind = method is { IsExtensionMethod: true } ? "Extension" : node.Kind().ToString();
    Console.WriteLine(JsonSerializer.Serialize(new object[] { node.SyntaxTree.FilePath, line.LineNumber + 1, column, line.ToString().Trim(), kind, method != null, declared }));
}

record Project(string Path, string Name, string[] Files, string[] Symbols, string[] References, string Generated, string Key);
