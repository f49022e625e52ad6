// Writes the table of the standard library:
//   java tests/java/ListJdk.java > graphify/languages/jvm/java/jdk.txt

import java.lang.reflect.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

public class ListJdk {
  static final List<String> PACKAGES = List.of(("java.io java.lang java.lang.annotation java.lang.reflect java.math"
      + " java.net java.nio.charset java.nio.file java.text java.time java.util java.util.concurrent"
      + " java.util.concurrent.atomic java.util.function java.util.regex java.util.stream").split(" "));
  // The types whose members are listed, besides functional and marker interfaces.
  static final Set<String> DETAILED = Set.of(("Object Enum Record String CharSequence StringBuilder Class Throwable"
      + " Exception RuntimeException Error Number Integer Long Double Float Short Byte Boolean Character Iterable"
      + " Iterator ListIterator Collection List Set Queue Deque Map Entry SortedMap SortedSet ThreadLocal Optional"
      + " Stream Collections Objects Future CompletableFuture AtomicReference Field Method Constructor Member"
      + " ParameterizedType WildcardType GenericArrayType TypeVariable AccessibleObject System Comparator"
      + " Arrays Math AtomicInteger AtomicLong AtomicBoolean ExecutorService").split(" "));
  static final Map<String, Integer> uses = new HashMap<>();
  static final Set<Class<?>> listed = new TreeSet<>(Comparator.comparing(Class::getCanonicalName));

  public static void main(String[] arguments) throws Exception {
    for (String name : PACKAGES) {
      for (Path file : Files.list(Path.of(URI.create("jrt:/java.base/" + name.replace('.', '/')))).toList()) {
        String last = file.getFileName().toString();
        if (last.endsWith(".class")) {
          Class<?> type = Class.forName(name + "." + last.replace(".class", ""), false, null);
          if (isPublic(type)) list(type);
        }
      }
    }
    System.out.println("# The API of Java " + Runtime.version().feature() + ", as written by tests/java/ListJdk.java.");
    for (Class<?> type : listed) System.out.println(row(type));
  }

  static boolean isPublic(Class<?> type) {
    return type == null || Modifier.isPublic(type.getModifiers()) && isPublic(type.getEnclosingClass());
  }

  static void list(Class<?> type) {
    if (!listed.add(type)) return;
    uses.merge(type.getSimpleName(), 1, Integer::sum);
    for (Type base : bases(type)) list(raw(base));
  }

  static Class<?> raw(Type type) {
    return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
  }

  static List<Type> bases(Class<?> type) {
    List<Type> direct = new ArrayList<>(List.of(type.getGenericInterfaces()));
    if (type.getSuperclass() != null && type.getSuperclass() != Object.class) direct.add(0, type.getGenericSuperclass());
    return direct.stream().flatMap(base -> isPublic(raw(base)) ? Stream.of(base) : bases(raw(base)).stream()).toList();
  }

  static String row(Class<?> type) {
    List<Method> open = Stream.of(type.getMethods())
        .filter(method -> Modifier.isAbstract(method.getModifiers()) && !method.getName().equals("equals")).toList();
    boolean detailed = DETAILED.contains(type.getSimpleName()) || type.isInterface() && open.size() <= 1;
    Set<String> members = new TreeSet<>();
    if (type.isInterface() && open.size() == 1 && open.get(0).getDeclaringClass() == type) members.add(method("()", open.get(0)));
    if (detailed) {
      for (Method method : type.getDeclaredMethods()) {
        boolean inherited = !isPublic(type.getSuperclass()) && method.isBridge() && method.getReturnType().isPrimitive();
        if (isVisible(method) && (!method.isSynthetic() || inherited)) members.add(method(method.getName(), method));
      }
      for (Field field : type.getDeclaredFields()) {
        if (isVisible(field)) members.add(mark(field) + field.getName() + "=" + text(field.getGenericType()));
      }
    }
    String flags = (type.isInterface() ? "interface " : "") + (Modifier.isFinal(type.getModifiers()) ? "final " : "");
    return String.join("\t", type.getCanonicalName() + variables(type), (flags + (detailed ? "" : "open")).strip(),
        bases(type).stream().map(ListJdk::text).collect(Collectors.joining(" ")), String.join(" ", members));
  }

  static boolean isVisible(Member member) {
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
  }

  static String mark(Member member) {
    return Modifier.isStatic(member.getModifiers()) ? "+" : "";
  }

  static String method(String name, Method method) {
    String parameters = texts(method.getGenericParameterTypes());
    if (method.isVarArgs()) parameters = parameters.replaceAll("\\[]$", "...");
    return mark(method) + name + variables(method) + "(" + parameters + ")" + text(method.getGenericReturnType());
  }

  static String variables(GenericDeclaration declaration) {
    return declaration.getTypeParameters().length == 0 ? "" : "<" + texts(declaration.getTypeParameters()) + ">";
  }

  static String texts(Type[] types) {
    return Stream.of(types).map(ListJdk::text).collect(Collectors.joining(","));
  }

  static String text(Type type) {
    if (type instanceof ParameterizedType generic) return text(generic.getRawType()) + "<" + texts(generic.getActualTypeArguments()) + ">";
    if (type instanceof GenericArrayType array) return text(array.getGenericComponentType()) + "[]";
    if (type instanceof WildcardType wildcard) {
      Type bound = wildcard.getLowerBounds().length > 0 ? wildcard.getLowerBounds()[0] : wildcard.getUpperBounds()[0];
      return bound == Object.class ? "?" : text(bound);
    }
    if (!(type instanceof Class<?> plain)) return type.getTypeName();
    if (plain.isArray()) return text(plain.getComponentType()) + "[]";
    boolean unique = !plain.isPrimitive() && listed.contains(plain) && uses.get(plain.getSimpleName()) == 1;
    return unique ? plain.getSimpleName() : plain.getCanonicalName();
  }
}
