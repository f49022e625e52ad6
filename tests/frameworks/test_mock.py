"""A patch uses what it names in a string."""

import pytest

SHOP = """
    #- shop/__init__.py
    #- shop/mail.py
    import smtplib
    def send(): ...
    class Box:
        def __init__(self):
            self.size = 0
        def empty(self): ...
    #- shop/views.py
    from shop.mail import send
"""
TEST = """from unittest import mock
from shop import mail
def test_it(mocker, monkeypatch, client):
    """


@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ('mock.patch("shop.views.send")', ["shop/mail.py::send"]),
        ('mock.patch("shop.mail.smtplib.SMTP")', ["shop/mail.py"]),
        ('mock.patch("shop.mail.Box.size")', ["shop/mail.py::Box"]),
        ('mock.patch.object(mail.Box(), "empty")', ["shop/mail.py::Box.empty"]),
        ('mock.patch.multiple("shop.mail", send=1, autospec=True)', ["shop/mail.py::send"]),
        ('mocker.patch("shop.mail.Box.empty")', ["shop/mail.py::Box.empty"]),
        ('mocker.patch.object(mail, "send")', ["shop/mail.py::send"]),
        ('monkeypatch.setattr("shop.mail.send", print)', ["shop/mail.py::send"]),
        ('monkeypatch.setattr(mail, "send", print)', ["shop/mail.py::send"]),
        ('mock.patch("shop.mail.gone")', []),
        ('mock.patch("shop.gone.send.more")', []),
        ('mock.patch("gone.send")', []),
        ('mock.patch("shop.mail.Box.gone")', []),
        ('mock.patch.object(mail, "gone")', []),
        ('mock.patch("shop.mail.gone", create=True)', None),
        ('monkeypatch.setattr(mail, "gone", 1, raising=False)', None),
        ('mock.patch("shop.mail.open")', None),
        ('mock.patch("os.getcwd")', None),
        ('client.patch("shop.mail.send")', None),
    ],
)
def test_what_a_patch_uses(project, patch, expected):
    project.put(SHOP)
    project.write({"test_shop.py": TEST + patch})
    assert list(project.uses("test_shop.py").values()) == ([] if expected is None else [set(expected)])


def test_a_patch_loses_a_name_that_its_module_no_longer_imports(project):
    project.write(
        SHOP
        + '    #- test_a.py\n    from mock import patch\n    @patch("shop.views.send")\n    def test_a(): ...'
    )
    assert "shop/mail.py::send" in project.targets("test_a.py::test_a", "references")
    project.write({"shop/views.py": ""})
    assert project.uses("test_a.py") == {"shop.views.send": set()}
