"""Spring's routes, requests, views, beans, events and messages."""

import pytest

from tests.scenario import split_files

MAIN, TEST, PAGES = "src/main/java/zoo", "src/test/java/zoo", "src/main/resources/templates"
WEB = "import org.springframework.web.bind.annotation.*; import org.springframework.stereotype.*;"

ZOO = f"""
    #- {MAIN}/Paths.java
    package zoo;
    public interface Paths {{ String API = "/api"; String PENS = API + "/pens"; }}
    #- {MAIN}/Pens.java
    package zoo; {WEB}
    import static org.springframework.web.bind.annotation.RequestMethod.PATCH;
    @RestController @RequestMapping({{Paths.PENS, "old"}})
    class Pens {{
        @GetMapping String list() {{ return "gate"; }}
        @RequestMapping(path = "{{id:\\\\d+}}", method = {{RequestMethod.PUT, PATCH}}) void change() {{}}
        @ModelAttribute void prepare() {{}}
        void helper(@ModelAttribute String form) {{}}
    }}
    #- {MAIN}/KeeperApi.java
    package zoo; {WEB}
    @RequestMapping("/keepers") interface KeeperApi {{ @GetMapping("/{{id}}") String one(int id); }}
    #- {MAIN}/Crud.java
    package zoo; {WEB}
    abstract class Crud {{ @DeleteMapping(value = {{}}) void clear() {{}} }}
    #- {MAIN}/Endpoint.java
    package zoo; {WEB}
    @RestController @interface Endpoint {{}}
    @RequestMapping(method = RequestMethod.POST) @interface Action {{ String[] value(); }}
    #- {MAIN}/KeeperController.java
    package zoo;
    @Endpoint class KeeperController extends Crud implements KeeperApi {{
        public String one(int id) {{ return ""; }}
        @Action(value = "${{hiring:hire}}") void hire() {{}}
    }}
    #- {MAIN}/Errors.java
    package zoo; {WEB}
    @ControllerAdvice(assignableTypes = KeeperApi.class)
    class Errors {{ @ExceptionHandler(Exception.class) String failed() {{ return "sorry"; }} }}
    #- {MAIN}/Gate.java
    package zoo; {WEB}
    import org.springframework.web.servlet.ModelAndView;
    import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
    @Controller class Gate {{
        @GetMapping("/gate") String show(boolean open) {{ return open ? name() : "redirect:/keepers/" + 1; }}
        private String name() {{ return "gate"; }}
        @PostMapping("/gate") ModelAndView enter() {{ return new ModelAndView("forward:/old"); }}
        @RequestMapping("/files/**") @ResponseBody String raw() {{ return "gate"; }}
        void views(ViewControllerRegistry all) {{ all.addViewController("/sorry").setViewName("sorry"); }}
    }}
    #- {MAIN}/Tours.java
    package zoo;
    import static org.springframework.web.servlet.function.RequestPredicates.*;
    import static org.springframework.web.servlet.function.RouterFunctions.*;
    class Tours {{
        Object built() {{ return route().GET("/tours", this::all).POST("/tours", r -> book()).build(); }}
        Object plain() {{ return route(PUT("/tours").and(accept()), this::all); }}
        Object nested() {{ return nest(path("/v1"), route().path("/a", b -> b.GET(this::all)).build()); }}
        Object all(Object request) {{ return null; }}
        Object book() {{ return null; }}
    }}
    #- {PAGES}/gate.html
    <html th:replace="~{{parts :: page(~{{::body}})}}">
    <a href="/tours" th:href="@{{/keepers/{{id}}(id=${{keeper.id}})}}">
    <form th:action="@{{|/api/pens/${{pen.id}}|}}" th:method="put"></form>
    <script th:src="@{{/app.js}}"></script><script th:src="@{{/webjars/x.js}}"></script>
    #- {PAGES}/parts.html
    <div th:fragment="page(content)"><form action="/gate" method="post"></form></div>
    #- {PAGES}/sorry.html
    Sorry
    #- src/main/resources/static/app.js
    #- {MAIN}/Clients.java
    package zoo; {WEB}
    import org.springframework.cloud.openfeign.FeignClient;
    import org.springframework.http.HttpMethod;
    import org.springframework.web.client.RestTemplate;
    import org.springframework.web.reactive.function.client.WebClient;
    @FeignClient(name = "zoo", path = "/api") interface Remote {{ @GetMapping("/pens") String pens(); }}
    class Clients {{
        RestTemplate rest; WebClient other; WebClient own = WebClient.create("http://zoo/keepers");
        Clients(WebClient.Builder builder) {{
            this.other = builder.defaultHeader("Accept-Language", "en-GB, en;q=0.9, de;q=0.8, fr;q=0.7")
                .baseUrl("https://example.com").defaultHeader("User-Agent", "the zoo").build();
        }}
        void template(String host) {{ rest.exchange(host + "/keepers", HttpMethod.DELETE, null, null); }}
        void fluent() {{ own.get().uri(b -> b.path("/{{id}}").build(1)).retrieve(); }}
        void elsewhere() {{ other.get().uri("/gate"); rest.getForObject("https://example.com/gate", null); }}
    }}
    #- {TEST}/GateTest.java
    package zoo;
    import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
    import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.*;
    class GateTest {{
        @org.junit.jupiter.api.Test void enters() {{ mvc.perform(multipart("/gate")); }}
        void open(String url) {{ mvc.perform(get(url)); }}
        void wrapped() {{ open("/files/a/b"); }}
        @ParameterizedTest void any(String url) {{ mvc.perform(delete(url)); }}
    }}
    #- {TEST}/PensTest.java
    package zoo;
    import static io.restassured.RestAssured.given;
    import org.springframework.test.web.reactive.server.WebTestClient;
    class PensTest {{
        WebTestClient client;
        @org.junit.jupiter.api.Test void puts() {{ client.put().uri(String.format("/old/%d", 7)); }}
        void assured() {{ given().basePath("/api").when().get("pens").jsonPath().get("/gate"); }}
    }}
    #- {MAIN}/Food.java
    package zoo; {WEB}
    import org.springframework.context.annotation.*;
    interface Food<T> {{}}
    @Component @Primary class Hay implements Food<String> {{}}
    @Service("fresh") class Fish implements Food<String> {{}}
    @Component class Salt implements Food<Integer> {{}}
    class Plastic implements Food<String> {{}}
    @Configuration class Setup {{ @Bean java.time.Clock clock() {{ return null; }} }}
    #- {MAIN}/Feeder.java
    package zoo; {WEB}
    import org.springframework.beans.factory.annotation.*;
    import org.springframework.context.ApplicationEventPublisher;
    import org.springframework.jdbc.core.JdbcTemplate;
    import org.springframework.kafka.core.KafkaTemplate;
    @Service @lombok.RequiredArgsConstructor class Feeder {{
        final Food<String> usual;
        @Autowired java.util.List<Food<String>> all;
        ApplicationEventPublisher events; KafkaTemplate<String, String> kafka; JdbcTemplate jdbc;
        @Autowired void set(@Qualifier("fresh") Food<String> food, java.time.Clock clock) {{}}
        void feed() {{ events.publishEvent(new Fed()); }}
        void report(Event event) {{ events.publishEvent(event); }}
        void order() {{ kafka.send("orders", ""); jdbc.update("update stock set hay = ?", 1); }}
    }}
    #- {MAIN}/Diary.java
    package zoo;
    import org.springframework.context.ApplicationListener;
    import org.springframework.context.event.EventListener;
    class Event {{}} class Fed extends Event {{}} class Left extends Event {{}}
    class Diary implements ApplicationListener<Fed> {{
        public void onApplicationEvent(Fed fed) {{}}
        @EventListener void any(Event event) {{}}
        @EventListener(Left.class) void left() {{}}
        @org.springframework.kafka.annotation.KafkaListener(topics = "orders") void ordered() {{}}
        @org.springframework.scheduling.annotation.Scheduled(cron = "@daily") void close() {{}}
    }}
"""


@pytest.fixture(scope="module")
def zoo(built_project):
    return built_project(ZOO)


def added(project, source, relation):
    """Returns the short names of what frameworks have linked to the node whose id ends so."""
    edges = [e for e in project.links if e["source"].endswith(source) and e["relation"] == relation]
    return {e["target"].partition("::")[2] or e["target"].rpartition("/")[2] for e in edges if e.get("via")}


def test_routes(zoo):
    assert zoo.routes() == {
        **{f"GET {prefix}": {"Pens.list()"} for prefix in ("/api/pens", "/old")},
        **{f"{m} {p}/{{}}": {"Pens.change()"} for m in ("PUT", "PATCH") for p in ("/api/pens", "/old")},
        "GET /keepers/{}": {"KeeperController.one(int)"},
        "DELETE /keepers": {"Crud.clear()"},
        "POST /keepers/hire": {"KeeperController.hire()"},
        "GET /gate": {"Gate.show(boolean)"},
        "POST /gate": {"Gate.enter()"},
        "ANY /files/{}": {"Gate.raw()"},
        "GET /sorry": set(),
        "GET /tours": {"Tours.all(Object)"},
        "PUT /tours": {"Tours.all(Object)"},
        "POST /tours": set(),
        "GET /v1/a": {"Tours.all(Object)"},
    }
    assert added(zoo, "POST /tours", "calls") == {"Tours.book()"}
    assert added(zoo, "GET /old", "calls") == {"Pens.list()", "Pens.prepare()"}
    assert added(zoo, "DELETE /keepers", "calls") == {"Crud.clear()", "Errors.failed()"}


def test_views(zoo):
    assert added(zoo, "Gate.show(boolean)", "references") == {"gate.html", "GET /keepers/{}"}
    assert added(zoo, "Gate.enter()", "requests") == {"GET /old"}
    assert added(zoo, "GET /sorry", "references") == added(zoo, "failed()", "references") == {"sorry.html"}
    assert added(zoo, "Gate.raw()", "references") == added(zoo, "Pens.list()", "references") == set()
    assert added(zoo, "gate.html", "references") == {
        "parts.html",
        "GET /keepers/{}",
        "PUT /api/pens/{}",
        "app.js",
    }
    assert added(zoo, "parts.html", "references") == {"POST /gate"}


@pytest.mark.parametrize(
    ("source", "routes"),
    [
        ("enters()", {"POST /gate"}),
        ("wrapped()", {"ANY /files/{}"}),
        ("puts()", {"PUT /old/{}"}),
        ("assured()", {"GET /api/pens"}),
        ("Remote.pens()", {"GET /api/pens"}),
        ("template(String)", {"DELETE /keepers"}),
        ("fluent()", {"GET /keepers/{}"}),
        ("elsewhere()", set()),
    ],
)
def test_requests(zoo, source, routes):
    assert added(zoo, source, "requests") == routes


def test_a_url_that_the_runner_supplies_is_kept_as_unknown(zoo):
    assert zoo.uses(f"{TEST}/GateTest.java")["DELETE {}"] == set()


def test_injection(zoo):
    assert added(zoo, "Feeder.usual", "references") == {"Hay"}
    assert added(zoo, "Feeder.all", "references") == {"Hay", "Fish"}
    assert added(zoo, "Feeder.set(Food,java.time.Clock)", "references") == {"Fish", "Setup.clock()"}


def test_events_and_messages(zoo):
    listeners = {"Diary.onApplicationEvent(Fed)", "Diary.any(Event)"}
    assert added(zoo, "Feeder.feed()", "calls") == listeners
    assert added(zoo, "Feeder.report(Event)", "calls") == listeners | {"Diary.left()"}
    assert added(zoo, "Feeder.order()", "calls") == {"Diary.ordered()"}
    assert "table:stock" in added(zoo, "Feeder.order()", "writes")
    roles = {one.id.partition("::")[2]: one.role for one in zoo.sites(f"{MAIN}/Diary.java").entry_points}
    assert roles["Diary.close()"] == "a scheduled method"


def test_narrow_finds_the_test_that_requests_a_handler(zoo):
    assert zoo.run("affected", "Pens.change", "--tests", "--narrow").stdout.split() == [
        f"{TEST}/PensTest.java"
    ]


def test_edits_relink_little_and_review_finds_what_they_break(project):
    project.git("init")
    kept = ("Gate.java", "GateTest.java", "Food.java", "Feeder.java", ".html")
    project.commit({path: text for path, text in split_files(ZOO).items() if path.endswith(kept)})
    project.update()
    # The controller, and the template and the test that request the route.
    assert project.edit(f"{MAIN}/Gate.java", '@PostMapping("/gate")', '@PostMapping("/door")').relinked == 3
    assert project.edit(f"{MAIN}/Food.java", '"fresh"', '"frozen"').relinked == 2
    project.edit(f"{PAGES}/parts.html", "page(", "frame(")
    (project.root / PAGES / "sorry.html").rename(project.root / PAGES / "oops.html")
    project.commit()
    report = project.run("review", "--base", "HEAD~1", "--dry-run", status=1).stdout
    assert report.count("requests POST /gate, which was renamed") == 2
    for lost in ("view sorry", "bean fresh", "fragment parts :: page"):
        assert f"uses the {lost}," in report
