// Lists every call site in the given files with the declaration that javac resolves it to, between tabs:
// path, offset of the called name, kind, whether it resolved, then each target in source as
// path, name, offset of its start and of its end.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

public class JavacCalls extends TreePathScanner<Void, Void> {
  static Trees trees;
  static final Map<Element, String> declarations = new HashMap<>();

  public static void main(String[] arguments) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var sources = files.getJavaFileObjectsFromStrings(Files.readAllLines(Path.of(arguments[0])));
    var options = List.of("-proc:none", "-classpath", arguments[1], "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    JavacTask task = (JavacTask) compiler.getTask(null, files, diagnostic -> {}, options, null, sources);
    trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    for (CompilationUnitTree unit : units) new Declarations().scan(unit, null);
    for (CompilationUnitTree unit : units) new JavacCalls().scan(unit, null);
  }

  static class Declarations extends TreePathScanner<Void, Void> {
    @Override public Void visitClass(ClassTree tree, Void none) {
      note(tree.getSimpleName());
      return super.visitClass(tree, none);
    }

    @Override public Void visitMethod(MethodTree tree, Void none) {
      Tree owner = getCurrentPath().getParentPath().getLeaf();
      note(tree.getReturnType() == null ? ((ClassTree) owner).getSimpleName() : tree.getName());
      return super.visitMethod(tree, none);
    }

    /** A record's component declares its accessor, unless a method that is written further down does. */
    @Override public Void visitVariable(VariableTree tree, Void none) {
      Element field = trees.getElement(getCurrentPath());
      if (field != null && field.getEnclosingElement() instanceof TypeElement owner) {
        for (RecordComponentElement component : owner.getRecordComponents()) {
          if (component.getSimpleName().equals(tree.getName())) note(tree.getName(), component.getAccessor());
        }
      }
      return super.visitVariable(tree, none);
    }

    void note(Name name) {
      note(name, trees.getElement(getCurrentPath()));
    }

    void note(Name name, Element declared) {
      TreePath path = getCurrentPath();
      long end = end(path, path.getLeaf());
      if (end < 0 || name.length() == 0) return;
      long start = trees.getSourcePositions().getStartPosition(path.getCompilationUnit(), path.getLeaf());
      declarations.put(declared, "\t" + file(path) + "\t" + name + "\t" + start + "\t" + end);
    }
  }

  static String file(TreePath path) {
    return path.getCompilationUnit().getSourceFile().getName();
  }

  static long end(TreePath path, Tree tree) {
    return trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), tree);
  }

  static String lastName(Tree tree) {
    return tree instanceof MemberSelectTree select ? select.getIdentifier().toString() : tree.toString();
  }

  Element element(Tree tree) {
    return trees.getElement(new TreePath(getCurrentPath(), tree));
  }

  @Override public Void visitMethodInvocation(MethodInvocationTree tree, Void none) {
    Tree select = tree.getMethodSelect();
    String name = lastName(select);
    String kind = name.equals("this") || name.equals("super") ? "constructor" : select instanceof MemberSelectTree ? "member" : "bare";
    if (end(getCurrentPath(), tree) >= 0) site(select, name, kind, element(select), tree.getArguments());
    return super.visitMethodInvocation(tree, none);
  }

  @Override public Void visitNewClass(NewClassTree tree, Void none) {
    Tree type = tree.getIdentifier();
    if (type instanceof ParameterizedTypeTree generic) type = generic.getType();
    if (type instanceof AnnotatedTypeTree annotated) type = annotated.getUnderlyingType();
    Element called = trees.getElement(getCurrentPath());
    if (tree.getClassBody() != null && called instanceof ExecutableElement) called = baseConstructor(called, type);
    site(type, lastName(type), "new", called, tree.getArguments());
    return super.visitNewClass(tree, none);
  }

  // An anonymous class has a generated constructor, which does nothing but call the one that was meant.
  Element baseConstructor(Element generated, Tree type) {
    if (element(type) != null && element(type).getKind().isInterface()) return element(type);
    MethodTree constructor = (MethodTree) trees.getTree(generated);
    if (constructor == null) return null;
    var statement = (ExpressionStatementTree) constructor.getBody().getStatements().get(0);
    return element(((MethodInvocationTree) statement.getExpression()).getMethodSelect());
  }

  @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) {
    String name = tree.getName().contentEquals("<init>") ? "new" : tree.getName().toString();
    site(tree, name, "reference", trees.getElement(getCurrentPath()), List.of());
    return super.visitMemberReference(tree, none);
  }

  void site(Tree named, String name, String kind, Element called, List<? extends Tree> arguments) {
    long end = end(getCurrentPath(), named);
    if (end < 0) return;
    boolean resolved = called != null && called.asType().getKind() != TypeKind.ERROR
        && (called instanceof ExecutableElement || kind.equals("new"));
    // With an argument whose type is missing from the class path, javac takes any overload.
    for (Tree argument : arguments) {
      TypeMirror type = trees.getTypeMirror(new TreePath(getCurrentPath(), argument));
      if (resolved && type != null && type.getKind() == TypeKind.ERROR && isOverloaded(called)) resolved = false;
    }
    String targets = resolved ? declarations.getOrDefault(called, "") : "";
    if (resolved && called.getKind() == ElementKind.CONSTRUCTOR && (targets.isEmpty() || !kind.equals("constructor"))) {
      targets += declarations.getOrDefault(called.getEnclosingElement(), "");
    }
    System.out.println(file(getCurrentPath()) + "\t" + (end - name.length()) + "\t" + kind + "\t" + resolved + targets);
  }

  static boolean isOverloaded(Element called) {
    return called.getEnclosingElement().getEnclosedElements().stream()
        .filter(other -> other.getSimpleName().equals(called.getSimpleName())).count() > 1;
  }
}
