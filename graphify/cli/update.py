"""`graphify update`, which is `graphify rebuild --changed`."""

import argparse

from graphify.cli.rebuild import add_update_options, run

__all__ = ["configure", "run"]


def configure(parser: argparse.ArgumentParser) -> None:
    add_update_options(parser)
    parser.set_defaults(changed=True)
