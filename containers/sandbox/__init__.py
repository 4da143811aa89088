"""A warm fork server that runs untrusted Python. See docs/sandbox.md."""
