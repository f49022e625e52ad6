// Writes graphify/languages/jvm/kotlin/stdlib.txt, the declarations of Kotlin's standard library:
//   java -cp $KOTLIN_HOME/lib/kotlin-compiler.jar ListStdlib.java $KOTLIN_HOME/lib > stdlib.txt

import com.intellij.openapi.util.Disposer;
import java.io.File;
import java.util.*;
import java.util.stream.*;
import org.jetbrains.kotlin.builtins.FunctionTypesKt;
import org.jetbrains.kotlin.builtins.jvm.JavaToKotlinClassMap;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.name.FqName;
import org.jetbrains.kotlin.resolve.DescriptorUtils;
import org.jetbrains.kotlin.resolve.scopes.MemberScope;
import org.jetbrains.kotlin.types.*;

public class ListStdlib {
    static final List<String> PACKAGES = List.of("", ".annotation", ".collections", ".comparisons", ".concurrent",
        ".io", ".jvm", ".jvm.optionals", ".math", ".properties", ".ranges", ".sequences", ".system", ".test", ".text");
    // Overloads for these differ from those for bytes and integers in nothing that a graph shows.
    static final String RARE = ".*\\b(U(Byte|Short|Int|Long)\\w*|(Short|Float|Double|Boolean|Long|Character)\\[\\]).*";
    record Row(String head, String flags, Set<String> bases, Set<String> members) {}
    static final Map<String, Row> rows = new TreeMap<>();

    public static void main(String[] arguments) {
        var configuration = new CompilerConfiguration();
        configuration.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
        configuration.put(CommonConfigurationKeys.MODULE_NAME, "main");
        configuration.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
        for (String jar : List.of("kotlin-stdlib.jar", "kotlin-test.jar"))
            JvmContentRootsKt.addJvmClasspathRoot(configuration, new File(arguments[0], jar));
        var environment = KotlinCoreEnvironment.createForProduction(
            Disposer.newDisposable(), configuration, EnvironmentConfigFiles.JVM_CONFIG_FILES);
        var project = environment.getProject();
        var module = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(project, List.of(),
            new NoScopeRecordCliBindingTrace(project), configuration, environment::createPackagePartProvider).getModuleDescriptor();
        for (String ending : PACKAGES) {
            String name = "kotlin" + ending;
            rows.put(name, new Row(name, "package", Set.of(), new TreeSet<>()));
            addAll(rows.get(name), module.getPackage(new FqName(name)).getMemberScope());
        }
        var known = rows.keySet().stream().collect(Collectors.groupingBy(ListStdlib::last));
        System.out.println("# The standard library of Kotlin " + KotlinCompilerVersion.VERSION + ", as written by tests/kotlin/ListStdlib.java.");
        for (Row row : rows.values()) {
            String rest = String.join(" ", row.bases) + "\t" + String.join(" ", row.members);
            rest = java.util.regex.Pattern.compile("(\\w+\\.)+\\w+").matcher(rest).replaceAll(
                found -> List.of(found.group()).equals(known.get(last(found.group()))) ? last(found.group()) : found.group());
            System.out.println(row.head + "\t" + row.flags + "\t" + rest);
        }
        System.exit(0);
    }

    static void addAll(Row row, MemberScope scope) {
        for (var each : DescriptorUtils.getAllDescriptors(scope)) {
            if (!(each instanceof MemberDescriptor member) || !member.getVisibility().isPublicAPI()) continue;
            if (each instanceof ClassDescriptor type && !type.isCompanionObject()) {
                if (type.getKind() == ClassKind.ENUM_ENTRY) row.members.add("+" + type.getName() + "=" + row.head);
                else addType(type, row);
            } else if (each instanceof TypeAliasDescriptor alias && alias.getClassDescriptor() != null) {
                row.members.add(alias.getName() + "=alias<" + name(alias.getClassDescriptor()) + ">");
            } else if (each instanceof CallableMemberDescriptor callable && callable.getKind().isReal()) {
                String text = member(callable);
                boolean isJavas = callable.getClass().getSimpleName().startsWith("Java");
                if (!isJavas && (!text.matches(RARE) || !text.contains("this<") || text.matches("to[A-Z].*"))) row.members.add(text);
            }
        }
    }

    static void addType(ClassDescriptor type, Row outer) {
        String name = name(type), own = DescriptorUtils.getFqName(type).asString();
        if (own.matches("kotlin\\.(\\w*Array|Function\\d*|Nothing)")) {
            outer.members.add(type.getName() + "=alias<" + type(type.getDefaultType()) + ">");
            // The members of `Array` stand for those of every array.
            if (!own.equals("kotlin.Array")) return;
        }
        if (!name.equals(own) && outer.flags.equals("package")) outer.members.add(type.getName() + "=alias<" + name + ">");
        String flags = type.getKind() == ClassKind.INTERFACE ? "interface" : type.getModality() == Modality.FINAL ? "final" : "";
        Row row = rows.computeIfAbsent(name, key -> new Row(
            name + variables(type.getDeclaredTypeParameters()), flags, new LinkedHashSet<>(), new TreeSet<>()));
        for (var base : type.getTypeConstructor().getSupertypes())
            if (!type(base).matches("java.lang.Object|" + name + "(<.*)?")) row.bases.add(type(base));
        for (var constructor : type.getConstructors())
            if (constructor.getVisibility().isPublicAPI() && name.equals(own)) row.members.add("<init>" + parameters(constructor));
        addAll(row, type.getUnsubstitutedMemberScope());
        if (type.getCompanionObjectDescriptor() != null) {
            Row statics = new Row("", "", Set.of(), new TreeSet<>());
            addAll(statics, type.getCompanionObjectDescriptor().getUnsubstitutedMemberScope());
            for (String member : statics.members) row.members.add("+" + member);
        }
    }

    static String member(CallableMemberDescriptor member) {
        String head = member.getName() + variables(member.getTypeParameters()), result = type(member.getReturnType());
        if (member instanceof FunctionDescriptor) return head + parameters(member) + result;
        var receiver = member.getExtensionReceiverParameter();
        return head + "=" + (receiver == null ? result : "this<" + type(receiver.getType()) + "," + result + ">");
    }

    static String parameters(CallableDescriptor function) {
        var listed = new ArrayList<String>();
        if (function.getExtensionReceiverParameter() != null) listed.add("this<" + type(function.getExtensionReceiverParameter().getType()) + ">");
        for (var each : function.getValueParameters()) {
            if (each.getVarargElementType() != null) listed.add("vararg<" + type(each.getVarargElementType()) + ">");
            else listed.add(each.declaresDefaultValue() ? "optional<" + type(each.getType()) + ">" : type(each.getType()));
        }
        return "(" + String.join(",", listed) + ")";
    }

    static String type(KotlinType type) {
        var declared = type.getConstructor().getDeclarationDescriptor();
        if (!(declared instanceof ClassDescriptor known)) return declared == null ? "?" : declared.getName().asString();
        String own = DescriptorUtils.getFqName(known).asString();
        String arguments = type.getArguments().stream()
            .map(each -> each.isStarProjection() ? "?" : type(each.getType())).collect(Collectors.joining(","));
        if (FunctionTypesKt.isBuiltinFunctionalType(type))
            return (FunctionTypesKt.isBuiltinExtensionFunctionalType(type) ? "with<" : "-><") + arguments + ">";
        if (own.equals("kotlin.Nothing")) return "null";
        if (own.equals("kotlin.Array")) return arguments + "[]";
        if (own.matches("kotlin\\.\\w+Array")) {
            var element = JavaToKotlinClassMap.INSTANCE.mapKotlinToJava(new FqName(own.replace("Array", "")).toUnsafe());
            return (element == null ? own.replace("Array", "") : element.asSingleFqName().asString()) + "[]";
        }
        return name(known) + (arguments.isEmpty() ? "" : "<" + arguments + ">");
    }

    /** Returns the name that a class has at run time, which is Java's for `String` or `List`. */
    static String name(ClassDescriptor type) {
        var mapped = JavaToKotlinClassMap.INSTANCE.mapKotlinToJava(DescriptorUtils.getFqName(type));
        return mapped == null ? DescriptorUtils.getFqName(type).asString() : mapped.asSingleFqName().asString();
    }

    static String variables(List<TypeParameterDescriptor> variables) {
        return variables.isEmpty() ? "" : variables.stream().map(each -> each.getName().asString()).collect(Collectors.joining(",", "<", ">"));
    }

    static String last(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
