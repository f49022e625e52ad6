"""The languages that are only outlined: definitions and call sites, with no call resolved."""
