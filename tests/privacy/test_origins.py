import pytest

from jev_hooks.privacy.printers import PRINTERS
from jev_hooks.privacy.secret_commands import names_secret_file, prints_secrets
from jev_hooks.privacy.secret_files import secret_kind


@pytest.mark.parametrize("printer", PRINTERS, ids=lambda printer: printer.programs)
def test_each_printer_agrees_with_its_samples(printer):
    assert printer.prints
    assert [line for line in printer.prints if not prints_secrets(line)] == []
    assert [line for line in printer.harmless if prints_secrets(line)] == []


@pytest.mark.parametrize("command", ["env", "/usr/bin/env -0", "printenv", "export -p", "vault -address x kv get db"])
@pytest.mark.parametrize(
    "wrapped",
    [
        "{}",
        "cd app && {} | sort",
        "sudo -u app {}",
        "timeout 5 {} 2>&1",
        "docker exec -it web {}",
        "kubectl -n shop exec web -- {}",
        "ssh -p 2222 web '{} | sort'",
        "docker compose run web sh -c 'cd /app; {}'",
        'echo "$({})"',
        "ssh web <<EOF\n{}\nEOF",
    ],
)
def test_whatever_wraps_it(command, wrapped):
    assert prints_secrets(wrapped.format(command))


@pytest.mark.parametrize(
    "line",
    [
        "set",
        "env -u HOME CI=1",
        'echo "${DB_PASSWORD}"',
        "docker inspect web",
        "jq -r .db.password config.json",
        "git config --get github.token",
        "cat ~/.config/shop/token",
        "python3 -c 'import os; print(os.environ)'",
        "node -p process.env.API_TOKEN",
    ],
)
def test_other_ways_to_print_one(line):
    assert prints_secrets(line)


@pytest.mark.parametrize(
    "line",
    [
        "env CI=1 pytest",
        "sudo env PATH=/bin make",
        "python -m venv env",
        "set -e; export CI=1; make",
        "echo $HOME ${API_TOKEN:+set}",
        "grep -rn printenv docs",
        "grep -rn process.env src",
        "grep -r host . --exclude=.env",
        "git commit -m 'Rotate credentials and get secrets from the vault'",
        "kubectl --kubeconfig ~/.kube/config get pods",
        "cat src/token.py",
    ],
)
def test_commands_that_only_mention_one(line):
    assert not (prints_secrets(line) or names_secret_file(line))


@pytest.mark.parametrize("line", ["cat -v .env", "sort <.env", "cat credentials", "cat /run/secrets/*", "cat .e*"])
def test_commands_that_name_a_secret_file(line):
    assert names_secret_file(line)


@pytest.mark.parametrize(
    "path",
    """terraform.tfstate terraform.tfstate.backup prod.auto.tfvars .kube/config kubeconfig /run/secrets/db
    /proc/1/environ k8s/db-secret.yaml secrets.prod.yml secrets/db.txt .docker/config.json prod.env.bak
    .zsh_history C:\\Users\\me\\.aws\\config""".split(),
)
def test_secret_files(path):
    assert secret_kind(path)


@pytest.mark.parametrize("path", "src/secrets/store.py secrets.py main.tf config.json docs/secrets.md .github".split())
def test_code_about_secrets_is_no_secret_file(path):
    assert not secret_kind(path)
