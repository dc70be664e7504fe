"""Muting what a decision showed, and finding the mutes that are in force."""

import string

from jev_hooks.claims import catalog, policy
from jev_hooks.errors import Refusal
from jev_hooks.log import explain, search
from jev_hooks.log.record import Record
from jev_hooks.settings.layers import Layers
from jev_hooks.state import mutes
from jev_hooks.state.mutes import Mute


def _narrowest(record: Record, project: str) -> list[Mute]:
    """A mute for each flag, or else each warning: of its name, or of its rule for that kind of check or step."""
    if claims := record.flagged or record.minor_slips:
        found = [
            Mute("name", claim.thing, project, record.id)
            if claim.thing
            else Mute.of_rule(claim.rule, claim.topic, project, record.id)
            for claim in claims
        ]
    else:
        found = [Mute.of_rule(one.kind, one.topic, project, record.id) for one in record.unmuted_warnings]
    if not found:
        raise Refusal(
            f"{record.id} ({record.hook}: {explain.outcome(record)}) flagged no claim and gave no warning, so there "
            "is nothing to mute. `jev-hooks label` marks it wrong."
        )
    return list(dict.fromkeys(found))


def add(target: str, everywhere: bool, settings: Layers) -> tuple[list[Mute], bool]:
    """Mute a rule, or what a decision showed. Returns the mutes, and whether a decision was labelled wrong."""
    config, here = settings.config, str(settings.project)
    if target in catalog.RULE_NAMES:
        added, is_wrong = [Mute("rule", target, "" if everywhere else here)], False
    elif target != search.LAST and not set(target) <= set(string.hexdigits):
        raise Refusal(f"{target!r} is no decision's id and no rule. The rules are: {', '.join(catalog.RULE_NAMES)}.")
    else:
        record = search.find(config, target)
        added = _narrowest(record, "" if everywhere else record.project or here)
        # A warning may be true and still unwanted, and a pass that is labelled wrong counts as a miss.
        is_wrong = bool(record.flagged or record.minor_slips)
        if is_wrong:
            search.add_label(config, record, "wrong", [])
    mutes.change(config, added, [])
    return added, is_wrong


def undo(target: str, settings: Layers) -> list[Mute]:
    """Take back the mutes of a rule, a name or a decision; for `last`, the newest that holds here. Returns them."""
    stored = mutes.load(settings.config)
    here = [mute for mute in stored if mute.holds_in(str(settings.project))]
    if target == search.LAST:
        removed = [mute for mute in here if mute == here[-1] or mute.decision == here[-1].decision != ""]
    else:
        named = [mute for mute in here if target in (mute.what, mute.rule)]
        removed = named or [one for one in stored if target in (one.what, one.rule) or one.decision.startswith(target)]
    if not removed:
        raise Refusal(f"No mute is known by {target!r}. `jev-hooks mute` lists them, and says where each is set.")
    mutes.change(settings.config, [], removed)
    return removed


def in_force(settings: Layers) -> list[tuple[Mute, str]]:
    """The user's mutes and this project's, each with what set it."""
    config, project = settings.config, str(settings.project)
    file, origin = policy.file_of(config, project), str(settings.origins.get(catalog.MUTE.name, "the environment"))
    return [
        *((mute, f"jev-hooks mute {mute.decision or mute.what}") for mute in mutes.load(config)),
        *((Mute("rule", rule, project), file.path) for rule in file.mute),
        *((Mute("name", name, project), file.path) for name in file.known),
        *((Mute("rule", rule, ""), f"JEV_MUTE in {origin}") for rule in sorted(catalog.MUTE.names(config))),
    ]
