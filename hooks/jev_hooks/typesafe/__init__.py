"""A small client for TypeSafe's System One API. It imports nothing else from jev_hooks.

Only `client` loads httpx and tenacity, so the other modules are cheap to import on a hook's path.
"""
