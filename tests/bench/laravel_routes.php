<?php
// Prints the routes that Laravel's own router makes of some route files, as JSON. See laravel_routes.py.

use Illuminate\Container\Container;
use Illuminate\Events\Dispatcher;
use Illuminate\Routing\Router;
use Illuminate\Support\Facades\Facade;

require $argv[1];
class_alias(Illuminate\Support\Facades\Route::class, 'Route');
// No class of the application is loaded. The router only asks whether a controller can be invoked.
spl_autoload_register(function ($class) {
    if (preg_match('/^(?!Illuminate|Symfony)([\w\\\\]+)\\\\(\w+)$/', $class, $parts)) {
        eval("namespace $parts[1]; class $parts[2] { function __invoke() {} }");
    }
});

// Every setting is absent, so a route that depends on one is left out.
function config($key, $default = null)
{
    return $default;
}

$container = new Container();
$container->instance('router', $router = new Router(new Dispatcher($container), $container));
Facade::setFacadeApplication($container);
foreach (array_slice($argv, 2) as $given) {
    [$file, $prefix] = explode('=', "$given=");
    $router->group(['prefix' => $prefix], $file);
}
echo json_encode(array_map(
    fn ($route) => [$route->methods(), $route->uri(), $route->getActionName(), $route->getName()],
    $router->getRoutes()->getRoutes()
));
