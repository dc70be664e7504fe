"""The rules, a file each. They are found by their files, and imported only for an answer that asserts something."""

import os

NAMES = tuple(
    name.removesuffix(".py").replace("_", "-")
    for name in sorted(os.listdir(os.path.dirname(__file__)))
    if name.endswith(".py") and name[0].isalpha()
)


def module_of(name: str) -> str:
    return f"{__name__}.{name.replace('-', '_')}"
