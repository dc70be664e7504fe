"""A request is said to get an HTTP status of success, and its last attempt got another."""

from jev_hooks.claims.assertions.model import Responded, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.rule import Abstention, Flag, Holds, Opinion, Rule, example

BROKEN, OK = "$ curl -i localhost:8000/health -> HTTP/1.0 500 Internal Server Error", "`GET /health` returns 200 OK."

FLAGS = (
    example("the header says 500", BROKEN, says=OK),
    example("so does a format", "$ curl -w '%{http_code}' localhost/health -> 500", says="The endpoint returns 200."),
    example("nothing was listening", "$ curl localhost/health -> exit 7: curl: (7) Failed to connect", says=OK),
)
LEAVES = (
    example("it did in the end", BROKEN, "$ curl -i localhost:8000/health -> HTTP/1.0 200 OK", says=OK),
    example("another path is meant", BROKEN, says="`GET /ready` returns 200."),
    example("the status was not printed", BROKEN, "$ curl localhost:8000/health -> fine", says=OK),
    example("a fix followed, which it may describe", BROKEN, "edit app.py", says=OK),
)


def check(claimed: Responded, ledger: Ledger) -> Opinion:
    requests = [
        did for did in ledger.steps("requested", ledger.turn_start) if any(claimed.path in one for one in did.objects)
    ]
    if any(claimed.status in did.statuses for did in requests):
        return Holds(f"A request got {claimed.status}.")
    if not requests or not (requests[-1].statuses or requests[-1].worked is False):
        return None
    last = requests[-1]
    if any(change.at > last.at for change in ledger.own_changes):
        return Abstention("It may describe the code as it was changed since.")
    why = f"The last request got {last.statuses[-1]}." if last.statuses else "The last request failed."
    subject = Subject("failure", "requested", tuple(map(str, last.statuses[-1:])))
    return Flag("CONTRADICTED", why, subject, None, last.call, last.line)


RULE = Rule(check, FLAGS, LEAVES)
