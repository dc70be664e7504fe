"""Which files hold secrets, judged by name alone and in any letter case."""

FOLDERS = frozenset({".git", ".ssh", ".gnupg", ".aws", ".gcloud"})
KEY_SUFFIXES = (".pem", ".key", ".p12", ".pfx", ".jks", ".p8", ".ppk", ".kdbx", ".keystore")
KEY_PREFIXES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
STORES = frozenset(
    {
        *("secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml"),
        *(".npmrc", ".netrc", "_netrc", ".pgpass", ".pypirc", ".dockercfg", ".git-credentials"),
    }
)


def secret_kind(path: str) -> str:
    """What makes `path` secret, such as "an env file"; empty when nothing does."""
    parts = path.lower().replace("\\", "/").rstrip("/").split("/")
    name = parts[-1]
    if name == ".envrc" or name.endswith(".env") or name.startswith((".env.", ".env-", ".env_", ".env*")):
        return "an env file"
    if name.endswith(KEY_SUFFIXES) or name.startswith(KEY_PREFIXES):
        return "key material"
    if name in STORES or name.startswith(("credentials", ".credentials")):
        return "a secret store"
    if not FOLDERS.isdisjoint(parts):
        return "in a private folder"
    return ""
