from graphify.query.refresher import Refresher

Freshness = Refresher
