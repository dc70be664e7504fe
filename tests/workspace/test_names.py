import time

from jev_hooks.settings.config import Config
from jev_hooks.workspace.listing import Listing
from jev_hooks.workspace.names import NameIndex
from jev_hooks.workspace.sources import Workspace


def test_the_nearest_files_come_first_and_none_after_the_deadline(box):
    names = ["src/cart/total.py", "src/tax.py", "app.py", "src/cart/test_total.py"]
    for name in [*names, "src/cart/page.js", "src/cart/cart.py"]:
        box.file(name, "rate_of()\n")
    workspace = Workspace([str(box.project)], Config({}), str)
    listing = Listing(workspace, time.monotonic() + 300)
    index = NameIndex(workspace, listing)
    assert index.holders("rate_of", "src/cart/cart.py") == names
    listing.deadline = 0
    assert index.holders("rate_of", "src/cart/cart.py") == []
