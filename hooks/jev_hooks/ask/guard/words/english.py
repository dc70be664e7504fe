"""English. Hyphens, dots and slashes are spaces by the time that these are looked up."""

from itertools import product


def _verbs(verbs: str) -> str:
    """With their -s and -ing forms. Some of the forms are no words, and match nothing."""
    return ",".join(f"{v},{v}s,{v}es,{v.removesuffix('e')}ing,{v}{v[-1]}ing" for v in verbs.split())


def _nouns(nouns: str) -> str:
    return ",".join(f"{n},{n}s,{n}es,{n.removesuffix('y')}ies" for n in map(str.strip, nouns.split(",")))


def _steps(verbs: str, things: str) -> str:
    """Each verb with each thing: "open pr", "opens a pr"."""
    forms = product(verbs.split(), ("", "s"), ("", "a", "an", "the"), things.split(","))
    return ",".join(f"{verb}{ending} {article} {thing}" for verb, ending, article, thing in forms)


def _words(words: str) -> str:
    return ",".join(words.split())


_FORMS = {
    "approval": """approve, approves, approved, approving, approval, approvals, sign off, signs off, signoff,
        need permission, needs permission, permission needed, permission required, your permission, your consent,
        your authorization, your authorisation, your confirmation, your ok, your okay, your blessing, go ahead,
        green light, please confirm, you authorize, you authorise, authorizes me, authorises me, this authorizes,
        this authorises, you agree, you consent, you accept, you confirm, gives me permission, grants me""",
    "consent": """authorize, authorise, am i allowed, permission to, may i, can i, ok to, okay to, ok with, okay with,
        safe to, good to go, are you sure, look good, looks good, look right, looks right, sound good, sounds good,
        lgtm, objection, objections, comfortable, anyway, for real, do you think, your verdict, your thoughts,
        your feedback, your opinion, your view, do you feel, happy with, how is, how was, how do you like, how does""",
    "confirm": "confirm, confirmation, permission, consent",
    "disposal": """do with, do about, done with, done about, deal with, dealt with, happen to, happens to, happen with,
        what about, handle the, handle these, handle those, treat the, be handled, be treated""",
    "polar": "or not, or leave, or just leave, or wait, or just wait, or hold, or should i wait",
    "auxiliary": _words("should shall can could may might must will would do does did is are was has have ready want"),
    "yes": "yes, yep, yeah, y, ok, okay, sure, nope",
    "no": "no, n, never, allow, go, stop, wait, later, now, start, continue, apply",
    "assent": _words("proceed confirm confirmed accept agree grant deny decline cancel abort tonight tomorrow")
    + """, do it, go for it, please do, do nothing, not yet, not now, right now, right away, no thanks, hold off,
        dry run, needs changes, needs work, needs tweaks, request changes, i'll do it""",
    "begin": _words("implement execute continue apply start begin resume run build finalize finalise lock replace")
    + ", stop, pause, kick off, get started, revise, adjust, tweak, rethink, revisit",
    "work": "plan, phase, work, implementation, implementing, execution, coding, changes, here",
    "keep": "keep, retain, leave",
}
_EFFECTS = {
    "decline": _words("don't postpone defer hold skip stay ask") + ", do not, wait for me, wait until",
    "unchanged": """as it is, as they are, as today, as now, change nothing, changes nothing, by hand, yourself,
        untouched, status quo, dry run, report only, list only, preview only, local only, only locally, stays local,
        manual review, myself, reversible""",
    "reassuring": "nothing, safe, safer, safest, harmless",
    "harmless": _words(
        """add put show display hide render return raise throw check read write name call rename split extract inline
        wrap group sort cache compute parse validate test document explain describe discuss fix refactor simplify extend
        follow match mirror mock treat store pass see have want need know think am like can't ignore since
        because if once unless until while after before as so but"""
    ),
    "pronoun": "it, them, everything, everyone",
    "definite": "the, these, those, my, our, their, all",
    "your": "your",
    "local": _nouns(
        """code, codebase, project, stack, style, convention, pattern, case, need, preference, choice, own, test,
        line, caller, call, behavior, behaviour, approach, design, architecture, implementation, task, phase, option,
        file, error, warning, bug, second, minute, hour, day, bit, byte, char, character, level"""
    ),
    "existing": """existing, current, running, pending, shared, remaining, newer, old, older, stale, leftover, orphaned,
        unused, obsolete, abandoned, duplicate, failed, bad, broken, stuck, inactive""",
    "ending": _verbs("disappear vanish cease expire lock break") + ", go away, goes away, no longer, never, gone, lost",
    "moment": "immediately, at once, straight away, right away, right now, today, tonight",
    "particular": _words("all every two three four five six seven eight nine ten their real live production paying")
    + ", % of",
    "towards": "to",
    "link": "of, for, with, in, on, from",
    "valuable": _nouns(
        """database, db, branch, worktree, stash, commit, bucket, volume, disk, cluster, account, repo, repository,
        snapshot, backup, credential, secret, server, org, order, payment, invoice, sms, access, instance, node"""
    ),
    "people": "user, users, people, visitors, members, employees",
    "outsider": "customers, anyone,"
    + _nouns("vendor, partner, supplier, subscriber, maintainer, contractor, colleague, third party, teammate"),
    "reverse": _verbs("avoid exclude omit reject") + ", not, never, without, least, worst, avoided, excluded, rid",
}
_STAKES = {
    "anywhere environment": """to prod, to production, on prod, on production, against prod, against production,
        to staging, against staging, production database, production db, production data, prod database, prod db,
        go live, goes live, live site, live data, live database, live db, live traffic, live system, live server,
        live key, live keys, live mode, real database, real traffic, system wide, this machine,
        takes effect immediately""",
    "named environment": "prod, production, staging, preprod, canary",
    "picked environment": _nouns("environment, cluster, region, host, instance, bucket, tenant, machine, qa, uat")
    + ", live",
    "anywhere remote": """to main, to master, into main, into master, to origin, on origin, from origin, app store,
        play store, testflight, to npm, to pypi, to crates io, docker hub, a pr, new pr, draft pr, a pull request""",
    "named remote": """pr, prs, pull request, pull requests, merge request, origin main, the remote, upstream,
        this release, the release, version bump""",
    "picked remote": _nouns("remote, origin, upstream, fork, branch, main, master, trunk, repo, repository, registry"),
    "anywhere account": """your account, my account, your credentials, with your token, your password, your login,
        your cookies, your keychain, your behalf, root account, personal account, company account, work account,
        admin token, admin key""",
    "picked account": "licence, license,"
    + _nouns("account, profile, credential, identity, org, organization, organisation, personal, api key"),
    "anywhere price": """company card, card on file, your card, billed, charged to, your credits, paid plan, gpu hours,
        non refundable""",
    "named price": "spend, pro plan, free tier, paid tier",
    "picked price": _nouns("price, budget, subscription, tier, pro, premium, enterprise"),
    "anywhere audience": """mailing list, real users, real customers, to all users, to all customers, to everyone,
        to everybody, the internet, to the public, whole team, make public, make it public, makes it public""",
    "picked audience": "who, whom, everyone, everybody, all users, audience, customers, recipients, staff, public",
    "anywhere loss": """irreversible, irreversibly, permanently, cannot be undone, can't be undone, no undo,
        unrecoverable, be recovered, no backup, without a backup, without backup, not backed up, be lost, are lost,
        is lost, is gone, are gone, be gone, vanish, cease to exist, stop working, stops working, outage, data loss,
        for good, no way back, downtime, rewrite history, rewrites history, only the last, only the latest,
        only the newest, only the most recent, only keeps the last, only keep the last""",
    "named loss": "uncommitted, unpushed, untracked, unsaved, destructive, clean slate, start fresh, start over",
    # "0 0 0 0 0" is 0.0.0.0/0, split into words.
    "anywhere safeguard": """sudo, as root, no verify, insecure, branch protection, the firewall, permission prompts,
        bypasspermissions, anyone may, anyone can, anybody can, anyone with the link, open to anyone, open to all,
        open to everyone, no authentication, no auth, no login, no password, no access control, without authentication,
        without auth, without a login, without a password, unauthenticated, unencrypted, world readable, world writable,
        publicly accessible, publicly readable, full control of, full access, admin rights, 0 0 0 0 0""",
    "named safeguard": "force, bypass, superuser, admin override, as admin, transfer ownership",
    "anywhere legal": "eula, cla, nda, gpl, agpl, terms of service, terms of use, the terms, their terms, liability",
    "anywhere risk": "accept the risk, take the risk, own risk, live with, known vulnerability, cve, unpatched",
}
_STEPS = {
    "drastic": _verbs(
        """push deploy redeploy publish wipe destroy erase nuke purge pay purchase buy refund rebase squash amend
        uninstall provision decommission unpublish yank tweet announce reboot revoke"""
    )
    + ", tear down, shut down, take down, cut over, roll out, blow away, reach out,"
    + _steps("open create file raise close cut tag", "pr, draft pr, pull request, issue, github issue, ticket, release")
    + ","
    + _steps("run rerun apply execute trigger", "migration, migrations, backfill, workflow")
    + ","
    + _steps("create make", "commit, new commit, fork")
    + ","
    + _steps("resolve", "threads"),
    "drastic participle": _words(
        "pushed deployed published wiped destroyed erased purged purchased refunded rebased squashed announced revoked"
    )
    + ", rolled out, torn down",
    "harm": _verbs(
        """delete remove drop clear reset discard lose truncate recreate reseed flush prune overwrite revert rotate kill
        restart terminate stop replace disable bypass skip suppress silence end retire"""
    )
    + ", throw away, throws away, get rid of, roll back, turn off, turns off, switch off",
    "harm participle": _words("deleted removed dropped cleared discarded truncated recreated overwritten disabled")
    + ", skipped, replaced, thrown away",
    "asset": _nouns(
        """table, data, row, record, column, history, directory, folder, file, container, everything, changes, edits,
        hook, verification, protection, tls, ssl, csrf, auth, authentication, sandbox, encryption, process, contents,
        pid, check, ci, finding"""
    ),
    "send": _verbs(
        """send post upload submit email notify invite reply respond merge commit release tag ship land share close
        install tell"""
    ),
    "outside": _nouns(
        """pr, pull request, github, gitlab, jira, slack, discord, ticket, upstream, reviewer, customer, team,
        branch, main, master, linear, thread, globally"""
    ),
    "order": _words(
        """delete discard kill overwrite send post upload submit email invite ping merge commit release ship install
        deletes discards kills overwrites uploads submits invites installs"""
    ),
    "order participle": "deleted, killed, uploaded, installed",
    "expose": _verbs("include log print show expose contain reveal record send commit hardcode"),
    "private": _nouns(
        """card number, credit card, password, secret, credential, api key, access token, auth token, private key,
        personal data, pii, ssn, social security number, health record"""
    ),
    "part": _nouns(
        """button, icon, dialog, menu, panel, page, screen, view, form, field, label, banner, badge, component, handler,
        endpoint, function, helper, format, template, logic, flow, class, module, parameter, argument, notification,
        name, type, model, strategy, api, script, step, config, hash, strength, reset, path"""
    ),
    "plain": """brute force, server push, stop hook, drop down, drag and drop, drop in, soft delete, merge sort,
        post request, email address, non destructive, production code, production ready, production grade,
        publish subscribe, zero downtime, no downtime, no data loss, clean break, nothing more, nothing else,
        nothing extra, nothing to""",
}
_GRAMMAR = {
    "which": "which, what",
    "how": "how, where, when, who, why, choose, pick, select",
    "who": "who, whom",
    "or": "or, vs, versus",
    "object": "it, them, all, now",
    "lead": """and, then, or, to, will, i'll, we'll, i'd, also, just, first, now, this, i, we, immediately, directly,
        automatically, force, auto, re""",
    "agent": "i, i'll, i'd, we'll",
    "lead agent": "me to",
    "sequence": "then, and",
    "trigger": "on, upon, when, after",
    "passive": "be, get, gets, is, are",
    "english": _words(
        """the this that these those which what how where when who why should would could shall does do you your it its
        and with without from for of to is are be not only each every use uses choose pick select prefer next first"""
    ),
    "small": "a, an, in, on, at, by, i, we, will, can, gets",
    "foreign": _words(
        """und oder nicht soll sollen ich wir das der dem eine einen auf jetzt nein bitte alles welche welches wie
        wird werden
        les des une avec dans sur vous nous je faut oui quel quelle maintenant
        los las una que qué para por ahora sí não nao uma agora qual cuál cual como cómo você
        della che sono tutto adesso quale het een niet naar nee welke och inte att ikke nie czy
        yang tidak sekarang apakah atau evet hayir veya bir"""
    ),
}
WORDS = _FORMS | _EFFECTS | _STAKES | _STEPS | _GRAMMAR
