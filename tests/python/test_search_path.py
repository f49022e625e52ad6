import pytest

_VALVE = "def shut(): ...\n"


@pytest.mark.parametrize(
    "change",
    [
        'sys.path.insert(0, str(Path(__file__).parent / "modules"))',
        'sys.path.append(str(Path(__file__).resolve().parents[1].joinpath("auto", "modules")))',
        'sys.path.append(os.path.join(dirname(os.path.abspath(__file__)), os.pardir, "auto/modules"))',
        'HERE = dirname(__file__)\nLIB = HERE + "/modules"\nif LIB not in sys.path:\n    sys.path += [LIB]',
        'HERE = Path(__file__).parent\nsys.path[:0] = [f"{HERE}/modules"]',
        'sys.path = [os.path.abspath("modules")] + sys.path',
        'sys.path.extend(["elsewhere", "home/auto/modules"])',
        'site.addsitedir(os.path.join(os.getcwd(), "modules"))',
    ],
)
def test_an_evident_folder_is_searched(project, change):
    script = f"{change}\nimport valve\ndef main(): valve.shut()\n"
    project.write({"home/auto/modules/valve.py": _VALVE, "home/auto/night.py": script})
    assert project.targets("home/auto/night.py::main", "calls") == {"home/auto/modules/valve.py::shut"}


@pytest.mark.parametrize(
    "change",
    [
        'sys.path.append(os.path.join(os.environ["HOME"], "modules"))',
        'sys.path.append("/modules")',
        'LIB = "modules"\nLIB = find()\nsys.path.append(LIB)',
        '# sys.path.append("modules")',
        'sys.path.remove("modules")',
    ],
)
def test_any_other_is_not(project, change):
    project.write({"a/b/modules/valve.py": _VALVE, "a/b/night.py": f"{change}\nimport valve\n"})
    assert project.targets("a/b/night.py", "imports") == {"ext:python:valve"}


def test_only_an_inserted_folder_comes_before_the_scripts_own(check):
    check("""
        #- a/lib/valve.py
        def shut(): ...
        #- a/valve.py
        def shut(): ...
        #- a/first.py
        sys.path.insert(0, "lib")
        import valve
        valve.shut()  #> a/lib/valve.py::shut
        #- a/last.py
        sys.path.append("lib")
        import valve
        valve.shut()  #> a/valve.py::shut
    """)


def test_a_change_holds_below_its_file_and_in_its_package(check):
    project = check("""
        #- vendor/deep/valve.py
        def shut(): ...
        #- site/config/__init__.py
        #- site/config/settings/__init__.py
        sys.path.append(str(Path(__file__).parents[3] / "vendor" / "deep"))
        #- site/config/urls.py
        import valve
        valve.shut()  #> vendor/deep/valve.py::shut
        #- other/tool.py
        import valve
        valve.shut()  #> ext:python:valve.shut
    """)
    project.write({"site/config/settings/__init__.py": ""})
    assert project.targets("site/config/urls.py", "calls") == {"ext:python:valve.shut"}


def test_a_package_that_extends_its_path(check):
    check("""
        #- core/src/acme/__init__.py
        __path__ = __import__("pkgutil").extend_path(__path__, __name__)
        def version(): ...
        #- core/src/acme/base.py
        def run(): ...
        #- mail/src/acme/__init__.py
        __import__("pkg_resources").declare_namespace(__name__)
        __path__.append(os.path.join(os.path.dirname(__file__), "extras"))
        #- mail/src/acme/extras/smtp.py
        def connect(): ...
        #- mail/src/acme/mail/send.py
        from acme import base, smtp, version
        from ..base import run
        def send():
            base.run()  #> core/src/acme/base.py::run
            run()  #> core/src/acme/base.py::run
            version()  #> core/src/acme/__init__.py::version
            smtp.connect()  #> mail/src/acme/extras/smtp.py::connect
        #- tools/main.py
        from acme.mail.send import send
        send()  #> mail/src/acme/mail/send.py::send
    """)


def test_a_relative_import_in_a_namespace_package_reaches_its_other_roots(check):
    check("""
        #- core/pyproject.toml
        #- core/acme/base.py
        def run(): ...
        #- mail/src/acme/mail.py
        from .base import run
        run()  #> core/acme/base.py::run
    """)


def test_packages_of_one_name_stay_apart_if_they_do_not_extend_their_path(check):
    check("""
        #- one/src/app/__init__.py
        #- one/src/app/base.py
        def run(): ...
        #- two/src/app/__init__.py
        #- two/src/app/main.py
        from app.base import run
        run()  #> two/src/app/base.py::run
    """)
