"""Which files hold secrets, judged by name alone and in any letter case."""

from collections.abc import Collection
from functools import lru_cache

FOLDERS = frozenset(".git .ssh .gnupg .aws .gcloud .azure .kube .oci .secrets .password-store".split())
KEY_SUFFIXES = tuple(".pem .key .p12 .pfx .jks .p8 .ppk .kdbx .keystore .keytab .ovpn".split())
KEY_PREFIXES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
STORES = frozenset(
    """.npmrc .netrc _netrc .pgpass .pypirc .dockercfg .dockerconfigjson .git-credentials .htpasswd .my.cnf .mylogin.cnf
    .pg_service.conf .s3cfg .boto .passwd-s3fs .vault-token .terraformrc .databrickscfg .sentryclirc .smbcredentials
    .authinfo .msmtprc .erlang.cookie rclone.conf wp-config.php auth.json token.json local.settings.json kaggle.json
    application_default_credentials.json wpa_supplicant.conf userlist.txt""".split()
)
STORE_PREFIXES = ("credentials", ".credentials", ".vault_pass", ".vault-pass")
STORE_SUFFIXES = (".secret", ".secrets", ".kubeconfig", ".tfvars", ".tfvars.json", ".publishsettings")
#: Files that are secret only in their usual place.
STORE_PATHS = tuple(
    """/.docker/config.json /gh/hosts.yml /glab-cli/config.yml /.config/hub /.m2/settings.xml /.gradle/gradle.properties
    /.bundle/config /doctl/config.yaml /huggingface/token /sops/age/keys.txt /etc/shadow /etc/gshadow /k3s/k3s.yaml
    /kubernetes/admin.conf /mysql/debian.cnf /.claude.json""".split()
)
STORE_FOLDERS = ("/run/secrets/", "/vault/secrets/", "/.config/gcloud/", "/etc/wireguard/", "/system-connections/")
#: A data file whose name has one of these as its first or last word, such as `db-secret.yaml`.
STORE_WORDS = ("secret", "secrets", "kubeconfig", "password", "passwords", "creds", "credentials")
ACCOUNT_KEYS = ("service-account", "service_account", "serviceaccount", "client_secret", "firebase-adminsdk")
DATA_SUFFIXES = frozenset("json yaml yml toml ini conf cfg properties txt xml csv".split())
HISTORIES = tuple(f".{program}_history" for program in "bash zsh psql mysql python node_repl rediscli".split())
#: The environment as code names it, which ends as an env file does.
NOT_FILES = frozenset({"process.env", "import.meta.env", "deno.env", "bun.env"})
_IN_CODE = tuple(f"{name}." for name in NOT_FILES)
#: An env file without its dot is named for one of these, where `env.py` is code.
STAGES = frozenset(
    """prod production preprod staging stage dev development local test testing qa uat sandbox preview demo integration
    live ci docker list""".split()
)
#: How the secret names start that have no dot.
BARE_NAMES = ("credentials", "kubeconfig", "_netrc", *KEY_PREFIXES)
TEMPLATE_SUFFIXES = tuple("example sample template dist .py .js .ts .go .rs .java .rb .md".split())
BACKUP_SUFFIXES = (".bak", ".backup", ".old", ".orig", ".save", "~")


def _is_env_file(name: str) -> bool:
    by_start = name.startswith((".env.", ".env-", ".env_", ".env*"))
    by_end = name.endswith(".env") and name not in NOT_FILES
    stage = name[4:] if name.startswith(("env.", "env-", "env_")) else name.partition(".env.")[2]
    by_stage = stage.removesuffix(".local") in STAGES and not name.startswith(_IN_CODE)
    return by_start or by_end or by_stage or name in (".envrc", ".flaskenv", ".dev.vars", ".renviron")


def _is_secret_data(name: str, folders: list[str]) -> bool:
    """Whether it is data that its name or its folder calls secret. Code about secrets is not."""
    stem, dot, suffix = name.rpartition(".")
    if not dot:
        return name == "kubeconfig" or (bool(name) and folders[-1:] == ["secrets"])
    if suffix not in DATA_SUFFIXES:
        return False
    words = stem.replace("_", "-").replace(".", "-").strip("-").split("-")
    is_account_key = suffix == "json" and any(word in stem for word in ACCOUNT_KEYS)
    return (
        words[-1] in STORE_WORDS or words[0] in ("secrets", "kubeconfig") or is_account_key or "secrets" in folders[-1:]
    )


def _is_store(path: str, name: str) -> bool:
    by_name = name in STORES or name.startswith(STORE_PREFIXES) or name.endswith(STORE_SUFFIXES)
    return by_name or path.endswith(STORE_PATHS) or any(folder in f"{path}/" for folder in STORE_FOLDERS)


@lru_cache(maxsize=4096)
def secret_kind(path: str) -> str:
    """What makes `path` secret, such as "an env file"; empty when nothing does."""
    path = "/" + path.lower().replace("\\", "/").rstrip("/")
    if path.endswith(BACKUP_SUFFIXES):
        path = path[:-1] if path.endswith("~") else path.rpartition(".")[0]
    *folders, name = path.split("/")
    if _is_env_file(name) or (name == "environ" and "proc" in folders):
        return "an env file"
    if name.endswith(KEY_SUFFIXES) or name.startswith(KEY_PREFIXES):
        return "key material"
    if name.endswith(".tfstate") or ".tfstate." in name:
        return "a state file"
    if name in HISTORIES:
        return "a history of commands"
    if _is_store(path, name) or _is_secret_data(name, folders):
        return "a secret store"
    if name in FOLDERS or not FOLDERS.isdisjoint(folders):
        return "in a private folder"
    return ""


def is_copy(path: str, copies: Collection[str]) -> bool:
    """`copies` are the names of what secrets were copied to. A folder's name ends in a slash."""
    if not copies:
        return False
    parts = path.split("/")
    return parts[-1] in copies or any(f"{part}/" in copies for part in parts)


def is_secret_file(path: str, copies: Collection[str]) -> bool:
    return bool(secret_kind(path)) or is_copy(path, copies)


def is_template(path: str) -> bool:
    """Whether a file with a secret name holds placeholders or code, whose ordinary words are no secrets."""
    return path.endswith(TEMPLATE_SUFFIXES) or "/.git/" in path
