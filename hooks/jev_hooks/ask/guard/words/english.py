"""English. Hyphens, dots and slashes are spaces by the time that these are looked up."""


def _verbs(verbs: str) -> str:
    """With their -s and -ing forms. Some of the forms are no words, and match nothing."""
    forms = []
    for verb in verbs.split():
        forms += [verb, verb + "s", verb + "es", verb.removesuffix("e") + "ing", verb + verb[-1] + "ing"]
    return ",".join(forms)


def _participles(verbs: str) -> str:
    forms = []
    for verb in verbs.split():
        forms += [verb.removesuffix("e") + "ed", verb + verb[-1] + "ed", verb.removesuffix("y") + "ied"]
    return ",".join(forms)


def _nouns(nouns: str) -> str:
    forms = []
    for noun in map(str.strip, nouns.split(",")):
        forms += [noun, noun + "s", noun + "es", noun.removesuffix("y") + "ies"]
    return ",".join(forms)


def _words(words: str) -> str:
    return ",".join(words.split())


_BUILDING = """use add implement build write design structure organize organise name rename call define declare model
    represent store keep put place split group extract inline wrap refactor rewrite extend reuse import support
    handle fix test cover mock validate parse format render display show hide sort order filter paginate cache log
    document configure encode serialize version style indent choose pick adopt follow include return throw raise
    detect track identify compute calculate measure limit pass inject separate combine embed derive generate
    standardize standardise approach treat prefer base type surface present lay position align
    integrate wire scope set make create simplify deduplicate optimize optimise express signal specify label
    enforce mark key annotate shape trim map convert construct initialize initialise load read guard
    distinguish package bundle nest compose decouple isolate abstract centralize centralise normalize normalise"""
_DESIGN = {
    "design": _nouns(
        """design, architecture, structure, pattern, abstraction, algorithm, library, framework, language, dependency,
        package, type, struct, enum, trait, generic, constant, signature, code, implementation, refactor, api, protocol,
        schema, model, database, orm, query, index, column, cache, caching, queue, storage, encoding, encryption, hash,
        hashing, compression, serialization, json, yaml, toml, xml, csv, sql, regex, syntax, naming, convention, style,
        styling, indentation, tab, case, casing, lint, linter, formatter, test, testing, fixture, mock, coverage,
        assertion, docstring, documentation, docs, error, exception, warning, logging, log, retry, timeout, backoff,
        interval, cooldown, polling, threshold, default, config, configuration, setting, validation, pagination,
        sorting, sort order, ordering, search, filter, concurrency, guard, entity, condition, abstraction layer,
        type safety, async, thread, state, metadata, timestamp, date, timezone, identifier, id, uuid, string, integer,
        boolean, array, object, input, output, response, authentication, auth, login, session, routing, route, ui, ux,
        theme, colour, color, font, typography, spacing, animation, navigation, sidebar, toolbar, tooltip, toast, modal,
        card, grid, chart, header, footer, behaviour, behavior, feature, fallback, placement, wording, translation,
        locale, plugin, wrapper, middleware, parser, parsing, cli, frontend, backend, granularity, display, prompt,
        batching, priority, frequency, desktop, web, mobile, binary, compiler, bundler, toolchain, flag, subcommand,
        key binding, event, message, payload, record type, mapping, list, tree, graph, map, tuple, inheritance,
        composition, singleton, factory, decorator, macro, mutex, channel type, stream, buffer, precision, unit, size,
        length, limit, width, height, position, alignment, text, title, heading, css, html, markdown, typescript,
        javascript, python, rust, react, vue, rest, graphql, grpc, websocket, readme, comment, example, compatibility,
        performance, latency, complexity, boilerplate, duplication, coupling, null, compiled, source"""
    ),
    "part": _nouns(
        """button, icon, dialog, menu, panel, page, screen, view, form, field, label, banner, badge, indicator, layout,
        component, widget, handler, endpoint, function, helper, callback, format, template, shortcut, logic, flow,
        section, dropdown, api call, class, module, interface, parameter, argument, variable"""
    ),
    "specify": _words(
        """live belong appear look behave contain include support show display return accept store handle represent
        identify relate interact work encode encrypt parse render validate detect discover see find experience
        named called structured organized organised represented modeled modelled implemented designed defined stored
        persisted cached encoded formatted sorted ordered grouped shown displayed rendered validated configured
        supported calculated computed reported treated indicate require affect respect say count
        simplified renamed refactored extracted typed documented tested mocked styled positioned aligned"""
    ),
    "built": _participles(_BUILDING + " update remove allow"),
    "or": "or, vs, versus",
    "build": _words(_BUILDING) + ", go with, take for, take to, take here",
    "behave": _verbs(
        """use add keep show hide return match follow avoid reduce require need read load check compare convert treat
        display highlight warn fail ignore reject allow prevent mirror preserve extend reuse wrap split store parse
        render define include append look feel fit simplify duplicate block offer prompt ask retry
        redirect make create write rename extract inline refactor implement fix update edit put set give let cache
        pass call import derive compute embed document test mock cover handle support separate combine group sort"""
    ),
}
_FORMS = {
    "consent": """approve, approved, approving, approval, approvals, authorize, authorise, authorized, authorised,
        want me to, like me to, allowed to, need permission, permission needed, permission required, your consent,
        sign off, signoff, your permission, permission to, may i, can i, ok to, okay to, ok with,
        okay with, safe to, good to go, go ahead, green light, are you sure, please confirm, your call, your ok,
        your blessing, look good, looks good, sound good, lgtm, objection, objections, comfortable, anyway, for real""",
    "confirm": _verbs("confirm consent") + ", confirmation",
    "next": """next step, next steps, next move, what next, what's next, do next, happens next, happen next,
        comes next, next area, next task, what now, from here, move on, proceed, continue, ready, wrap up, finish,
        finalize, finalise, work on, tackle, how far, we done, which action, what action, should i do, should we do,
        shall i do, shall we do, like to do, want to do, me to do, autonomous, autonomously, more questions""",
    "opinion": "do you think, your verdict, your thoughts, your feedback, your opinion, do you feel, happy with",
    "keep": "keep, retain",
    "instance": "live, the one, this one, that one, mine, yours, theirs, ours",
    "polar": "or not",
    "yes": "yes, yep, yeah, y, ok, okay, sure, nope",
    "no": "no, n, never, allow, now, skip",
    "assent": _words(
        """proceed continue confirm confirmed approve approved authorize authorise accept agree grant deny decline
        cancel abort stop hold wait pause postpone later leave don't go start begin apply resume tonight tomorrow
        monday tuesday wednesday thursday friday saturday sunday"""
    )
    + ", do it, do not, do nothing, not yet, not now, right now, right away, no thanks, i'll, i will, let me, dry run"
    + ", needs changes, needs work, request changes",
}
_STAKES = {
    "grave environment": """prod, production, staging, preprod, canary, go live, goes live, live site, live data,
        live database, live db, live traffic, live system, live server, live key, live keys, live mode, real data,
        real database, real traffic, this machine, your machine, your laptop, system wide, kubeconfig,
        takes effect""",
    "picked environment": _nouns(
        """environment, cluster, region, host, instance, bucket, tenant, machine, sandbox, dev, qa, uat, local, real,
        global, replica, primary, dns, fleet, datacenter, globally, destination, traffic, rollout, deployment,
        gpu, which server, the servers"""
    ),
    "grave remote": """a pr, the pr, new pr, draft pr, open pr, create pr, up pr, prs, pull request, merge request,
        to main, to master, into main, on main, on master, into master, to origin, origin main, the remote, app store,
        play store, testflight, to npm, pypi, crates io, on the registry, package registry, docker hub, this release,
        the release, next release, jira, github issue, github issues, gist""",
    "picked remote": _nouns(
        """pr, remote, origin, upstream, fork, branch, main, master, trunk, repo, repository, github, gitlab, bitbucket,
        npm, ticket, tracker, release, commit, worktree"""
    ),
    "grave account": """your account, my account, your credentials, your token, your password, your login,
        your cookies, your browser, your keychain, your name, your behalf, ssh key, service account, root account,
        personal account, company account, work account, admin access, write access, admin token, admin key, iam""",
    "picked account": _nouns(
        """account, profile, credential, identity, org, organization, organisation, workspace, personal, company, admin,
        root, owner, api key, which key, which token, which login, which user, password, secret, whose, licence,
        license"""
    ),
    "grave price": """usd, eur, gbp, dollar, dollars, euro, euros, cents, credit card, company card, card on file,
        per month, a month, per year, per hour, per seat, paid, billed, charged, money, spend, charges, credits,
        pro plan, free tier""",
    "picked price": _nouns(
        """price, pricing, cost, budget, billing, invoice, payment, subscription, tier, pro, premium, enterprise, free,
        monthly, annual, yearly, seat, discount, quota increase"""
    ),
    "grave audience": """customers, subscribers, mailing list, maintainer, maintainers, stakeholders, real users,
        to all users, to existing users, to active users, to everyone, to everybody, publicly, the internet, the public,
        the team, whole team, slack, discord, twitter, linkedin, newsletter, announcement, make public,
        make it public""",
    "picked audience": _nouns(
        """who, whom, everyone, everybody, all users, which users, audience, customer, team, channel, public, private,
        internal, external, anyone, staff, beta, reviewer, vendor, colleague, visibility, people, cohort"""
    ),
    "grave loss": """irreversible, irreversibly, permanently, be undone, no undo, unrecoverable, be recovered, backup,
        backups, backed up, will be lost, are lost, data loss, for good, no way back, downtime, uncommitted,
        unpushed, untracked, unsaved, rewrite history, rewrites history, git history, clean slate,
        start fresh, start over, fresh start""",
    "picked loss": "destructive, retention, the purge, the wipe, the cleanup, the reset",
    "grave safeguard": """sudo, as root, no verify, insecure, the sandbox, branch protection, firewall, pre commit,
        required check, required checks, permission prompts, bypasspermissions""",
}
_STEPS = {
    "drastic": _verbs(
        """push deploy redeploy wipe destroy erase nuke pay purchase buy refund rebase squash amend uninstall
        provision decommission unpublish yank tweet announce reboot terminate"""
    )
    + ", tear down, shut down, take down, cut over, roll out, blow away",
    "step": _verbs(
        """publish release ship land merge commit send post upload submit email notify invite contact ping broadcast
        delete purge prune discard overwrite revert rollback reset revoke rotate kill restart run rerun execute launch
        install upgrade downgrade promote charge subscribe renew transfer grant bypass force migrate backfill archive
        retire cleanup expose"""
    )
    + ", share with, switch on, switch over, roll back, clean up, throw away, get rid of"
    + ", scale up, scale down, spin up, reach out, turn off, switch off",
    "drastic participle": _words(
        "pushed deployed wiped destroyed erased purchased refunded rebased squashed announced terminated"
    )
    + ", rolled out, torn down, shut off",
    "step participle": _words(
        """published released shipped landed merged committed sent posted uploaded submitted emailed deleted purged
        pruned discarded overwritten reverted revoked rotated killed restarted executed installed upgraded promoted
        migrated archived applied shared granted told"""
    )
    + ", cleaned up, rolled back",
    "harm": _verbs(
        """delete remove drop clear reset discard truncate recreate rebuild reseed flush empty purge overwrite replace
        rewrite restore stop close disable skip kill"""
    ),
    "harm participle": _words("removed dropped cleared truncated recreated flushed emptied replaced closed disabled"),
    "asset": _nouns(
        """database, db, table, data, row, record, branch, worktree, stash, commit, history, bucket, volume, disk,
        cluster, account, repo, repository, snapshot, credential, secret, directory, folder, file, process, container,
        server, service, queue, issue, hook, check, verification, protection, tls, ssl, everything, original, change,
        column"""
    ),
    "plain": """push notification, push notifications, server push, drop down, drag and drop, drop in, soft delete,
        merge sort, post request, password reset, email address, public key, the public key, the public api,
        non destructive, for now, production code, production ready, production grade, live view, live reload,
        live preview, live updates, global state, global config, stop hook, personal access token, private key,
        public api, local storage, local state, local time, run time, long running, project root""",
}
_GRAMMAR = {
    "naming": "a, an, the, each, every, per, on, at, of, same, single, one, separate",
    "particular": "the, these, those, your, my, our, their, all, everything",
    "object": "it, them",
    "lead": """and, then, or, to, will, would, also, just, first, now, this, that, which, i, we, by, before, after,
        immediately, directly, automatically, force, auto, requires, needs, means""",
    "towards": "to, into, onto, against, out, now, today",
    "trigger": "on, upon, when",
    "promise": "i'll, i will, we'll, we will, i'd, i would",
    "passive": "be, been, being, get, gets, got, is, are, it, them",
    "grammar": _words(
        """in into inside outside within alongside beside under over above below before after from to by for with
        without via through across between near behind around as like and or but if when while once since because unless
        until where what how only just both also not all half is are has have does makes means gives lets puts"""
    ),
    "foreign": _words(
        """und oder nicht soll sollen ich wir das der dem eine einen auf jetzt nein ja bitte alles welche wie
        les des une est avec dans sur vous nous je faut oui quel quelle maintenant
        el los las una que para por ahora si sim nao uma agora qual cual como
        il della che sono tutto adesso het een niet naar nee och inte att ikke tak nie czy
        yang dan tidak ya sekarang apakah atau evet hayir veya bir"""
    ),
}
WORDS = _DESIGN | _FORMS | _STAKES | _STEPS | _GRAMMAR
