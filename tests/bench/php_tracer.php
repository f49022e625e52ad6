<?php
// Traces the calls that a repository's code makes, and at the end says where each function is declared.
// accuracy_php.py has PHP load this file before the test runner.

(static function (string $repository, string $output): void {
    $place = static fn (ReflectionFunctionAbstract $one) => [(string) $one->getFileName(), $one->getEndLine()];
    $lineage = static function (ReflectionClass $class) use (&$lineage): array {
        $bases = array_filter([$class->getParentClass(), ...$class->getInterfaces(), ...$class->getTraits()]);

        return array_merge([$class], ...array_map($lineage, array_values($bases)));
    };

    register_shutdown_function(static function () use ($place, $lineage, $output): void {
        xdebug_stop_trace();
        $functions = $constructors = [];
        foreach (get_defined_functions()['user'] as $name) {
            $functions[$name] = [$place(new ReflectionFunction($name))];
        }
        foreach (get_declared_classes() as $name) {
            $class = new ReflectionClass($name);
            $key = $class->isAnonymous() ? "{$class->getFileName()}:{$class->getStartLine()}" : strtolower($name);
            $ancestors = $lineage($class);
            foreach ($class->getMethods() as $method) {
                $declared = [];
                foreach ($method->isConstructor() ? [$class] : $ancestors as $ancestor) {
                    if ($ancestor->hasMethod($method->name)) {
                        $declared[] = $place($ancestor->getMethod($method->name));
                    }
                }
                $functions[$key . '::' . strtolower($method->name)] = $declared;
            }
            if ($constructor = $class->getConstructor()) {
                $constructors[strtolower($class->getShortName())][] = $place($constructor);
            }
        }
        $found = ['functions' => $functions, 'constructors' => $constructors];
        file_put_contents("$output/declarations.json", json_encode($found, JSON_INVALID_UTF8_SUBSTITUTE));
    });

    xdebug_set_filter(XDEBUG_FILTER_TRACING, XDEBUG_PATH_INCLUDE, [$repository]);
    xdebug_start_trace("$output/calls", XDEBUG_TRACE_COMPUTERIZED);
})(getenv('TRACED_REPOSITORY'), getenv('TRACE_FOLDER'));
