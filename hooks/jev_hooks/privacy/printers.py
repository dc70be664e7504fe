"""The commands that print secrets or the environment."""

from typing import NamedTuple


class Printer(NamedTuple):
    #: Separated by spaces.
    programs: str
    #: Alternatives, separated by semicolons. Each is words that must all be among the arguments, in any order and with
    #: anything between them; a word is a shell pattern, and `|` separates its spellings. Empty for any arguments.
    needs: str
    prints: tuple[str, ...]
    harmless: tuple[str, ...] = ()


PRINTERS = (
    Printer("printenv", "", ("printenv HOME",)),
    Printer("get-childitem gci dir ls get-item", "env:*", ("Get-ChildItem Env:",), ("ls env",)),
    Printer("ps", "e|eww|auxe*|axe*|-e?ww", ("ps eww 1",), ("ps -ef", "ps aux")),
    Printer(
        "systemctl launchctl tmux", "show-environment|getenv|*=environment|environment", ("tmux show-environment",)
    ),
    Printer("direnv dotenv dotenvx", "export|dump|list|get", ("direnv export bash",), ("direnv allow",)),
    Printer(
        "kubectl oc k microk8s k3s",
        "get|edit secret|secrets|secret[/,]*|secrets[/,.]*|*,secret*; config view; create token|secret; view-secret;"
        "whoami -t|--show-token; env --list; extract",
        ("kubectl get -n shop -o yaml secret/db", "kubectl config view --raw", "oc whoami -t"),
        ("kubectl get pods", "kubectl config current-context"),
    ),
    Printer("kubeadm k3d kind talosctl", "token|kubeconfig", ("kind get kubeconfig",), ("kind get clusters",)),
    Printer("helm", "get values|all|manifest; secrets view|decrypt", ("helm get values shop",), ("helm list",)),
    Printer(
        "docker podman nerdctl docker-compose podman-compose",
        "inspect *env*; compose config|convert; join-token|unlock-key; secret inspect",
        ("docker compose -f prod.yml config", "docker inspect -f '{{.Config.Env}}' web"),
        ("docker compose up -d", "docker inspect -f '{{.State.Status}}' web"),
    ),
    Printer("docker-compose podman-compose", "config", ("docker-compose config",)),
    Printer("docker-credential-* git-credential-*", "get", ("docker-credential-pass get",)),
    Printer("git", "credential* fill|get", ("git credential fill",), ("git log",)),
    Printer("gh glab", "auth token|--show-token|-t", ("gh auth status --show-token",), ("gh auth status",)),
    Printer(
        "aws",
        "secretsmanager; sts assume-role*|get-*-token; configure get|export*; get-parameter*; get-login*|get-token;"
        "get-authorization-token|generate-db-auth-token|create-access-key|create-key-pair|get-*-credentials;"
        "kms decrypt|generate-data-key; lambda get-function*; --include-value*",
        ("aws --profile prod ssm get-parameter --name db --with-decryption", "aws ecr get-login-password"),
        ("aws s3 ls", "aws sts get-caller-identity"),
    ),
    Printer("aws-vault", "export|--json", ("aws-vault export prod",)),
    Printer(
        "gcloud",
        "print-*-token; secrets access; get-key-string|config-helper; kms decrypt",
        ("gcloud secrets versions access latest --secret db",),
        ("gcloud secrets list",),
    ),
    Printer(
        "az",
        "get-access-token|create-for-rbac|list-keys|*connection-string*|generate-sas|list-publishing-*;"
        "secret show|download|set; keys|credential|appsettings list|show|reset|renew",
        ("az keyvault secret show --name db", "az storage account keys list"),
        ("az group list",),
    ),
    Printer("doctl linode-cli", "auth token; kubeconfig*|connection|docker-config", ("doctl databases connection db",)),
    Printer(
        "terraform tofu terragrunt",
        "output|console; state pull|show; show -json",
        ("terraform -chdir=infra output -raw db",),
        ("terraform plan",),
    ),
    Printer("pulumi", "--show-secrets; config get; env open", ("pulumi stack output --show-secrets",), ("pulumi up",)),
    Printer("vault bao", "kv|read|unwrap|login|write|print|token; operator init", ("vault kv get shop/db",)),
    Printer("consul etcdctl nomad", "get; acl bootstrap|token", ("consul kv get shop/db",)),
    Printer("op", "read|item|inject|signin|document", ("op read op://shop/db/password",)),
    Printer("bw bws rbw lpass keepassxc-cli", "get|list|show|unlock|export", ("bw get password db",)),
    Printer("pass gopass", "show|generate|otp|*/*", ("pass shop/db",), ("pass ls",)),
    Printer("security", "find-*-password|dump-keychain", ("security find-generic-password -s db -w",)),
    Printer("secret-tool keyring", "lookup|search|get", ("secret-tool lookup service db",)),
    Printer("sops gpg gpg2 age systemd-creds", "-d|--decrypt|decrypt|--export-secret-*", ("sops -d prod.yaml",)),
    Printer("ansible-vault", "view|decrypt", ("ansible-vault view prod.yml",)),
    Printer("doppler infisical chamber", "secrets|export|read|env; configure", ("doppler secrets download",)),
    Printer(
        "heroku dokku",
        "config|config:get|config:show|config:export|auth:token|*:credentials*|authorizations:*",
        ("heroku config -a shop",),
        ("heroku logs",),
    ),
    Printer("railway", "variables|vars", ("railway variables",)),
    Printer("netlify ntl", "env:list|env:get", ("netlify env:list --plain",)),
    Printer("fly flyctl", "auth token; tokens create", ("fly auth token",)),
    Printer("firebase", "login:ci|*:secrets:access|*:config:get", ("firebase functions:config:get",)),
    Printer("supabase", "status|api-keys", ("supabase status",)),
    Printer("stripe", "config --list; --print-secret", ("stripe config --list",)),
    Printer("npm pnpm yarn", "token create; get *auth*|*token*", ("npm config get _authToken",), ("npm test",)),
    Printer("rails rake", "credentials:*|secrets:*|secret", ("bundle exec rails credentials:show",)),
    Printer("dotnet", "user-secrets list", ("dotnet user-secrets list",)),
    Printer("php", "artisan config:show|key:generate", ("php artisan key:generate --show",)),
    Printer("redis-cli", "config get *pass*|*auth*|[*]", ("redis-cli config get requirepass",)),
    Printer("nmcli", "--show-secrets|show-password|-s", ("nmcli device wifi show-password",)),
    Printer("getent", "shadow|gshadow", ("getent shadow",)),
    Printer("wg", "genkey|genpsk|showconf|private-key", ("wg genkey",)),
    Printer("openssl", "rand|genrsa|genpkey|passwd; enc -d", ("openssl rand -hex 32",), ("openssl version",)),
    Printer(
        "elasticsearch-reset-password elasticsearch-setup-passwords elasticsearch-create-enrollment-token",
        "",
        ("bin/elasticsearch-reset-password -u elastic",),
    ),
    Printer("pwgen age-keygen mkpasswd oathtool get-secret get-azkeyvaultsecret", "", ("pwgen 24 1",)),
)
