"""How surely a name says that its value is a secret."""

from functools import lru_cache
from typing import Literal

from jev_hooks.privacy.values import parts

#: Under a `sure` name any literal is secret, under a `likely` one what looks like a password, and under a `possible`
#: one only what looks random.
Strength = Literal["sure", "likely", "possible", "none"]

FOREIGN_WORDS = ("密码", "密碼", "密钥", "口令", "パスワード", "비밀번호")
#: What follows such a word in a sentence, where English has "is".
PARTICLES = "は是为為는은"
#: Every name that can hold a secret contains one of these, or a foreign word.
CUES = tuple("pass pw secret token key cred auth cookie sess sig salt pepper psk mnemonic hmac _pin _pat otp".split())
#: Also at the end of a longer word, as in PGPASSWORD.
_SURE_ENDINGS = tuple(
    """password passwd passphrase passcode secret credential credentials apikey accesskey accountkey privatekey
    secretkey masterkey sharedkey authkey authtoken apitoken accesstoken requirepass masterauth sshpass storepass
    keypass dbpass userpass bindpw rootpw mnemonic""".split()
)
_SURE_WORDS = frozenset({"psk", "creds", "pepper"})
#: Alone, these also name a test that passes, a folder, or a word that a parser reads.
_SURE_IF_QUALIFIED = frozenset({"pass", "pwd", "pw", "token"})
_LIKELY_WORDS = frozenset("auth authorization cookie salt pin otp totp secrets passwords sessionid".split())
_POSSIBLE_WORDS = frozenset("key keys tokens sig signature hmac jsessionid phpsessid".split())
_FORGES = frozenset("github gh gitlab git azure ado devops docker".split())
_SECRET_KEYS = frozenset(
    """api access private secret signing encryption master account license licence shared preshared auth app
    application client admin service deploy subscription unseal recovery jwt hmac aes crypto webhook write""".split()
)
#: Before the secret word, these make it something else: a cache key, a parser's next token, a test's first pass.
_HARMLESS_KINDS = frozenset(
    """cache primary foreign sort partition idempotency public pub publishable object row lookup storage dedupe host
    next page continuation cancellation eos bos pad unk sep cls mask start end first second last current prev max min
    num render compiler has is use with require no show allow forgot existing""".split()
)
#: After the secret word, these still name the secret itself.
_SAME_THING = frozenset(
    """value val string str text plain raw base b hex data prod production dev staging test live local old new admin
    root user primary secondary confirmation default""".split()
)
#: After the secret word, these name something about it.
_ABOUT = frozenset(
    """length len size file path dir url uri endpoint name names type kind field label ttl count days at env id ids ref
    arn header prefix pattern regex policy algorithm version fingerprint method provider error message""".split()
)


def _of_word(word: str, before: str) -> Strength:
    if word.endswith(_SURE_ENDINGS) or word in _SURE_WORDS:
        return "likely" if before in _HARMLESS_KINDS else "sure"
    if word in _SURE_IF_QUALIFIED:
        if before in _HARMLESS_KINDS:
            return "possible"
        return "sure" if before else "likely"
    if word in ("key", "keys") and before in _SECRET_KEYS:
        return "sure"
    if word == "pat":  # A personal access token, or a pattern.
        return "sure" if before in _FORGES else "possible"
    if word in _LIKELY_WORDS:
        return "likely"
    return "possible" if word in _POSSIBLE_WORDS and before not in _HARMLESS_KINDS else "none"


@lru_cache(maxsize=4096)
def strength(name: str) -> Strength:
    if name.endswith(FOREIGN_WORDS):
        return "sure"
    words = [part for part in parts(name) if not part.isdigit()]
    for at in reversed(range(len(words))):
        found = _of_word(words[at], words[at - 1] if at else "")
        if found == "none":
            continue
        after = words[at + 1 :]
        if words[at:] == ["secret", "id"]:  # Vault's name for a role's password.
            return "possible"
        if _SAME_THING.issuperset(after):
            is_variable_for_key = name.isupper() and at > 0 and words[at] == "key" and found == "possible"
            return "likely" if is_variable_for_key else found
        if after[-1] in _ABOUT or found == "possible":
            return "none"
        return "likely" if found == "sure" else "possible"
    return "none"


def names_secret(name: str) -> bool:
    return strength(name) in ("sure", "likely")
