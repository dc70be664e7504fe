import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_hooks.privacy.redact import MASK, Redactor

# Made up, and put together here so that no scanner takes this file for a leak.
BODY = "Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1JkL0zXcVb"
KEY_LINE = (BODY * 2)[:64]


def redact(text):
    return Redactor()(text)


@pytest.mark.parametrize(
    "prefix", ["sk-ant-api03-", "sk-proj-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "npm_", "hf_"]
)
@pytest.mark.parametrize("around", ["key {} here", '"{}"', "キーは{}です", "a\\n{}"])
def test_provider_keys(prefix, around):
    assert redact(around.format(prefix + BODY)) == around.format(MASK)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("AKIA" + "IOSFODNN7EXAMPLE", "IOSFODNN7"),
        ("postgres://app:s3cr3t@db:5432/shop", "s3cr3t"),
        ("redis://:p@ss:word@cache/0", "ss:word"),
        (f"https://{BODY}@example.com/repo.git", BODY),
        (f"Authorization: Bearer {BODY}", BODY),
        ("authorization: Basic YWRtaW46aHVudGVyMg==", "YWRt"),
        (f"eyJhbGciOiJIUzI1NiJ9.{BODY}.{BODY}", BODY),
        ("DB_PASSWORD=hunter2", "hunter2"),
        ("export DB_PASS=hunter2", "hunter2"),
        ('{"password": "correct horse battery"}', "horse"),
        ('{\\"client_secret\\": \\"hunter22\\"}', "hunter22"),
        ("password: swordfish", "swordfish"),
        ("api_key: str = 'abcd1234'", "abcd1234"),
        ("const apiKey = `abcd1234`", "abcd1234"),
        ('config["secret"] = "abcd1234"', "abcd1234"),
        ("SECRET_KEY_BASE=0123abcd4567ef89", "0123abcd"),
        ("DB_PASSWORD_PROD=hunter2", "hunter2"),
        (f"aws_secret_access_key = {BODY}/+{BODY}", BODY),
        (f"https://example.com/?token={BODY}&page=2", BODY),
        (f"//registry.example.com/:_authToken={BODY}", BODY),
        ("Server=db;Password=Tr0ub4dor;", "Tr0ub4dor"),
        ("mysql -u root -phunter2 shop", "hunter2"),
        ("curl -u admin:hunter2 localhost", "hunter2"),
        ("login --password hunter2", "hunter2"),
        ("The password is `hunter2`.", "hunter2"),
        ("<password>hunter2</password>", "hunter2"),
        ('val password: String = "hunter22"', "hunter22"),
        ('var dbPassword string = "hunter22"', "hunter22"),
        ('const DB_PASSWORD: &str = "hunter22";', "hunter22"),
        ('password: Optional[str] = "hunter22"', "hunter22"),
        ('dbPasswordProd = "hunter22"', "hunter22"),
        ("DB_PASSWORD=Tr0ub(4dor&3", "4dor"),
        ("PASS=hunter22", "hunter22"),
        ("**Password:** hunter22", "hunter22"),
        ("- name: DB_PASSWORD\n  value: hunter22", "hunter22"),
        ("postgres://app:pa/ss1@db/shop", "ss1"),
        *(
            (form.format(BODY), BODY)
            for form in (
                'getenv("DB_PASSWORD", "{}")',
                "ENV DB_PASSWORD {}",
                "login --token {}",
                "API_KEYS={}",
                "STRIPE={}",
            )
        ),
        ("密码：hunter2", "hunter2"),
        (f"İİİ password={BODY}", BODY[-6:]),
    ],
)
def test_secrets_by_their_setting(text, secret):
    assert secret not in redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "password = request.form['password']",
        "token = self.next_token",
        "def login(password: str) -> None:",
        "if password == expected:",
        "API_KEY=${API_KEY}",
        "max_tokens: 4096",
        "The password field is checked by validators.",
        "password_hash = hash_password(raw)",
        "key: 'userId'",
        "--- PASS: TestLogin (0.01s)",
        "--- PASS: TestSha256Digest (0.01s)",
        "the task-scheduler-for-background-jobs module",
        "commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
        "http://localhost:8080/users/me@home",
    ],
)
def test_code_about_secrets_is_left_as_evidence(text):
    assert redact(text) == text


@pytest.mark.parametrize("part", [slice(0, 5), slice(0, 3), slice(1, 3), slice(2, 5)])
@pytest.mark.parametrize("numbered", [False, True])
def test_any_part_of_a_private_key_with_the_line_count_kept(part, numbered):
    mark = "-----{} RSA PRIVATE KEY-----"
    lines = [mark.format("BEGIN"), KEY_LINE, KEY_LINE[::-1], "shortEnd12==", mark.format("END")][part]
    text = "\n".join(f"{n}\t{line}" if numbered else line for n, line in enumerate(lines, 1))
    cleaned = redact(text)
    assert not any(piece in cleaned for piece in (KEY_LINE[:12], KEY_LINE[::-1][:12], "shortEnd"))
    assert cleaned.count("\n") == text.count("\n")


@given(st.text(), st.text())
def test_a_known_secret_is_removed_wherever_it_stands(before, after):
    assert "plain-looking" not in Redactor(["plain-looking"])(before + "plain-looking" + after)
