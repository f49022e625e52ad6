// Lists the calls in Kotlin sources, and what the compiler's front end resolves each to.
// Arguments: a file that lists the sources, one a line, and a class path. See accuracy_kotlin.py.

import com.intellij.openapi.diagnostic.*;
import com.intellij.openapi.util.Disposer;
import com.intellij.psi.*;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.File;
import java.nio.file.*;
import java.util.*;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.descriptors.impl.TypeAliasConstructorDescriptor;
import org.jetbrains.kotlin.descriptors.synthetic.SyntheticMemberDescriptor;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.*;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;
import org.jetbrains.kotlin.resolve.source.PsiSourceElement;
import org.jetbrains.kotlin.synthetic.SyntheticJavaPropertyDescriptor;
import org.jetbrains.kotlin.types.error.ErrorUtils;

public class KotlincCalls {
    static BindingContext context;

    public static void main(String[] arguments) throws Exception {
        // Where a dependency is missing, the compiler may log an error, and by default that would end it.
        Logger.setFactory(category -> new DefaultLogger(category) {
            @Override public void error(String message, Throwable cause, String... details) {
                System.err.println(message);
            }
        });
        var configuration = new CompilerConfiguration();
        configuration.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
        configuration.put(CommonConfigurationKeys.MODULE_NAME, "main");
        configuration.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
        var features = Map.of(LanguageFeature.MultiPlatformProjects, LanguageFeature.State.ENABLED);
        configuration.put(CommonConfigurationKeys.LANGUAGE_VERSION_SETTINGS, new LanguageVersionSettingsImpl(
            LanguageVersion.KOTLIN_1_9, ApiVersion.LATEST_STABLE, Map.of(AnalysisFlags.getSkipMetadataVersionCheck(), true), features));
        for (String jar : arguments[1].split(File.pathSeparator))
            JvmContentRootsKt.addJvmClasspathRoot(configuration, new File(jar));
        for (String path : Files.readAllLines(Path.of(arguments[0]))) {
            if (path.endsWith(".java")) JvmContentRootsKt.addJavaSourceRoot(configuration, new File(path));
            else ContentRootsKt.addKotlinSourceRoot(configuration, path, path.contains("/src/common"), null);
        }
        var environment = KotlinCoreEnvironment.createForProduction(
            Disposer.newDisposable(), configuration, EnvironmentConfigFiles.JVM_CONFIG_FILES);
        var project = environment.getProject();
        context = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(
            project, environment.getSourceFiles(), new NoScopeRecordCliBindingTrace(project), configuration,
            environment::createPackagePartProvider).getBindingContext();
        for (KtFile file : environment.getSourceFiles())
            for (KtElement element : PsiTreeUtil.findChildrenOfType(file, KtElement.class)) list(element);
        System.out.flush();
        System.exit(0);
    }

    static void list(KtElement element) {
        if (element instanceof KtCallElement call && !(element instanceof KtAnnotationEntry)) {
            PsiElement name = call.getCalleeExpression();
            if (name instanceof KtConstructorCalleeExpression base) name = base.getConstructorReferenceExpression();
            if (name != null && name.getTextLength() > 0) print(name, "call", element);
        } else if (element instanceof KtCallableReferenceExpression reference) {
            print(reference.getCallableReference(), "reference", reference.getCallableReference());
        } else if (element instanceof KtOperationReferenceExpression operator) {
            print(operator, operator.getOperationSignTokenType() == null ? "infix" : "operator", operator);
        } else if (element instanceof KtArrayAccessExpression index && index.getLeftBracket() != null) {
            print(index.getLeftBracket(), "operator", index);
        } else if (element instanceof KtNameReferenceExpression name
            && context.get(BindingContext.REFERENCE_TARGET, name) instanceof SyntheticJavaPropertyDescriptor) {
            print(name, "Java accessor", name);
        }
    }

    static void print(PsiElement at, String kind, KtElement element) {
        ResolvedCall<?> call = CallUtilKt.getResolvedCall(element, context);
        if (element instanceof KtArrayAccessExpression index && context.get(BindingContext.INDEXED_LVALUE_SET, index) != null)
            call = context.get(BindingContext.INDEXED_LVALUE_SET, index);
        if (call instanceof VariableAsFunctionResolvedCall both) call = both.getFunctionCall();
        boolean answered = call != null && call.getStatus().isSuccess() && !ErrorUtils.isError(call.getResultingDescriptor());
        // `=`, `&&` and the like are no calls, and `a[i] = b` is listed at its bracket.
        if (kind.equals("operator") && (!answered || at.getText().equals("="))) return;
        var row = new ArrayList<>(List.of(place(at), kind, "" + answered));
        if (answered)
            for (var target : targets(call.getResultingDescriptor(), element)) {
                var source = target instanceof DeclarationDescriptorWithSource known ? known.getSource() : null;
                if (source instanceof PsiSourceElement found && found.getPsi() != null) row.add(declaration(found.getPsi()));
            }
        System.out.println(String.join("\t", row));
    }

    /** Returns the declarations that a call means: several if a class inherits one member from several bases. */
    static List<DeclarationDescriptor> targets(DeclarationDescriptor called, KtElement element) {
        if (called instanceof SyntheticJavaPropertyDescriptor property) {
            PsiElement whole = element.getParent() instanceof KtQualifiedExpression access
                && access.getSelectorExpression() == element ? access : element;
            boolean sets = whole.getParent() instanceof KtBinaryExpression assignment && assignment.getLeft() == whole
                && assignment.getOperationReference().getText().equals("=");
            called = sets && property.getSetMethod() != null ? property.getSetMethod() : property.getGetMethod();
        }
        if (called instanceof TypeAliasConstructorDescriptor alias) called = alias.getUnderlyingConstructorDescriptor();
        if (called instanceof ImportedFromObjectCallableDescriptor<?> imported) called = imported.getCallableFromObject();
        if (called instanceof SyntheticMemberDescriptor<?> adapter) called = adapter.getBaseDescriptorForSynthetic();
        called = called.getOriginal();
        if (called instanceof CallableMemberDescriptor member && member.getKind() != CallableMemberDescriptor.Kind.DECLARATION) {
            var found = new ArrayList<DeclarationDescriptor>();
            if (member.getKind() == CallableMemberDescriptor.Kind.SYNTHESIZED) {
                if (member.getName().asString().equals("copy"))
                    found.add(((ClassDescriptor) member.getContainingDeclaration()).getUnsubstitutedPrimaryConstructor());
            } else for (var overridden : member.getOverriddenDescriptors()) found.addAll(targets(overridden, element));
            return found;
        }
        if (called instanceof ConstructorDescriptor constructor) return List.of(called, constructor.getConstructedClass());
        return called instanceof PropertyDescriptor ? List.of() : List.of(called);
    }

    static String declaration(PsiElement declared) {
        PsiElement name = declared instanceof PsiNameIdentifierOwner owner ? owner.getNameIdentifier() : null;
        String label = declared instanceof PsiNamedElement named ? named.getName() : "";
        boolean isClass = declared instanceof KtClassOrObject || declared instanceof PsiClass;
        return place(name == null ? declared : name) + "\t" + label + "\t" + (isClass ? "class" : "function");
    }

    /** Returns the file and the offset in UTF-16 units, in a text whose line breaks are one unit each. */
    static String place(PsiElement element) {
        return element.getContainingFile().getVirtualFile().getPath() + "\t" + element.getTextRange().getStartOffset();
    }
}
