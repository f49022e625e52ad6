import pytest

from graphify import Queries

SHOP = '''
    #- shop/__init__.py
    from .till import Till, checkout
    from .prices import *
    #- shop/prices.py
    def net_price(amount, rate=0.2):
        """The price before tax.

        Rounds nothing.
        """
        return amount / (1 + rate)

    def parseHTTPPrice(text):
        return net_price(float(text))

    def unused(): ...
    #- shop/payment.py
    from shop.prices import net_price

    class Payment:
        def __init__(self): ...
        def charge(self, amount): ...
        def receipt(self): ...

    class Card(Payment):
        def __init__(self): ...
        def charge(self, amount):
            return net_price(amount)

    class Cash(Payment):
        def charge(self, amount):
            return super().charge(amount)
    #- shop/till.py
    from .payment import Card, Payment
    from .prices import gone, parseHTTPPrice

    class Till:
        def ring(self, payment: Payment):
            payment.charge(1)
            payment.charge(2)

    def checkout(anything):
        Till().ring(Payment())
        anything.charge(3)
        gone()
        return [parseHTTPPrice]

    def swipe():
        Card().charge(4)
    #- docs/use.md
    # Paying by card
    See [the till](../shop/till.py).
'''


@pytest.fixture(scope="session")
def shop(built_project):
    """For tests that change nothing."""
    return built_project(SHOP)


@pytest.fixture
def ask(shop):
    return Queries(shop.root)
