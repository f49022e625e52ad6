"""Scripts for sh and bash."""
