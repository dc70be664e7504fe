"""Every setting, by the part of the product that reads it."""

from jev_hooks.advice import catalog as advice
from jev_hooks.ask import catalog as ask
from jev_hooks.claims import catalog as claims
from jev_hooks.review import catalog as review
from jev_hooks.settings import config
from jev_hooks.workspace import sources

GROUPS = {
    "All hooks": config.SETTINGS,
    "Claim check": claims.SETTINGS,
    "Questions": ask.SETTINGS,
    "Review filter": review.SETTINGS,
    "Source files": sources.SETTINGS,
    "Tools and commands": advice.SETTINGS,
}
SETTINGS = [setting for group in GROUPS.values() for setting in group]
