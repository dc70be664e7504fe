"""Every setting, by the part of the product that reads it."""

from jev_hooks import config
from jev_hooks.advice import catalog as advice
from jev_hooks.ask import catalog as ask
from jev_hooks.claims import catalog as claims
from jev_hooks.config import Setting
from jev_hooks.review import catalog as review
from jev_hooks.workspace import sources

GROUPS = {
    title: [value for value in vars(module).values() if isinstance(value, Setting)]
    for title, module in (
        ("All hooks", config),
        ("Claim check", claims),
        ("Questions", ask),
        ("Review filter", review),
        ("Source files", sources),
        ("Tools and commands", advice),
    )
}
SETTINGS = [setting for group in GROUPS.values() for setting in group]
