"""The reconciler: scan, extract, invalidate, link, commit, publish. It names no language."""
