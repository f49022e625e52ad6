import pytest

pytest.register_assert_rewrite("tests.released.checkout", "tests.released.transcripts")

from tests.released.checkout import Checkout, build_shop, install_command  # noqa: E402


@pytest.fixture(scope="session")
def commands(tmp_path_factory):
    """The folder that holds `graphify` and `python`."""
    folder = tmp_path_factory.mktemp("bin")
    install_command(folder)
    return folder


@pytest.fixture(scope="session")
def original_shop(tmp_path_factory, commands, plain_git):
    """The shop with the facts of all its commits in the cache, so that no copy has to parse them again."""
    shop = Checkout(tmp_path_factory.mktemp("shop"), commands)
    build_shop(shop)
    shop.run("graphify rebuild && graphify diff v1 v3 && rm -r .graphify")
    return shop


@pytest.fixture
def shop(original_shop, tmp_path):
    """The sample repository at `v2`, with no graph yet."""
    return original_shop.copy_to(tmp_path / "shop")


@pytest.fixture
def folder(tmp_path, commands):
    """An empty folder outside git."""
    return Checkout(tmp_path / "folder", commands)
