"""Says how the code of Java and Kotlin can be run unseen. It is imported at every start."""

from graphify.model.reach import Reach

REACH = Reach(
    manifests=("pom.xml", "build.gradle", "build.gradle.kts"),
    locks=("gradle.lockfile", "gradle.properties", "settings.gradle*", "*.versions.toml"),
    build_code=r"(?:(.*?)/)??(?:(?:buildSrc|build-?[lL]ogic)/.*\.kts?|gradle/.*\.gradle\.kts)",
    loads_by_name=True,
    scans_classes=True,
    standard_bases=r"ext:java:(java|kotlin)\..*",
    global_functions=True,
    computed_loads=(r'Class\.forName\(\s*+(?!"[\w.$]+"\s*[,)])', r"loadClass\("),
    starts_programs=("ProcessBuilder", r"getRuntime\(\)\.exec", "WebDriver", r"\.navigate\("),
)
