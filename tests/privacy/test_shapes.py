import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_hooks.privacy.redact import MASK, Redactor
from jev_hooks.privacy.shapes import catalog, logins, providers
from jev_hooks.privacy.shapes.scan import Scan

#: Made of words, so that only its place can give it away.
PASSWORD = "Orchard7Lantern4Meadow"
RANDOM = "q7ZxK2" + "vB9mWd" + "4RtY8p" + "Lc3NfH"
HEX = "9f3a61c0" + "7be245d8" + "a1c94e07" + "5d2b68f3"
UUID = "3f2a9c1d-8e7b-4a5f-9e3d-2c1b0a9f8e7d"


def redact(text):
    return Redactor()(text)


def test_the_password_of_these_tests_has_no_shape_of_its_own():
    assert redact(f"say {PASSWORD} now") == f"say {PASSWORD} now"


@pytest.mark.parametrize("shape", [*catalog.SHAPES, *logins.SHAPES], ids=lambda shape: shape.name)
def test_each_shape_agrees_with_its_samples(shape):
    assert shape.masks
    for sample in shape.masks:
        text = sample.replace("§", PASSWORD)
        assert any(PASSWORD in text[start:end] for start, end in catalog.matches(shape, Scan(text))), sample
        assert shape.gate in Scan(text).lower
        assert PASSWORD not in redact(text)
    assert [redact(sample) for sample in shape.keeps] == list(shape.keeps)


@pytest.mark.parametrize("provider", providers.PROVIDERS, ids=lambda provider: provider.name)
def test_a_providers_prefix_gives_away_a_token_even_where_it_is_called_an_id(provider):
    body = (HEX * 2)[: provider.shortest]
    assert {redact(f"id: {prefix}{body}.") for prefix in provider.prefixes.split()} == {f"id: {MASK}."}


@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.parametrize(
    "form",
    [
        "db:\n  password: |\n    §\n    §\n  host: db",
        "- name: SMTP_PASS\n  value: §",
        '{"name": "DB_PASSWORD", "value": "§"}',
        '{\n  "value": "§",\n  "name": "DB_PASSWORD"\n}',
        "ParameterKey=DBPassword,ParameterValue=§",
        '<add key="SmtpPassword" value="§" />',
        "<key>ApiSecret</key>\n<string>§</string>",
        'variable "db_password" {\n  type = string\n  default = "§"\n}',
        "args:\n  - --db-password\n  - §",
        '["--password", "§"]',
        "adminPassword:\n  §!",
        "data:\n  url: §\nkind: Secret",
        "user,password,role\nann,§,admin",
        " id | password\n----+---------\n  1 | §",
        "Driver=x;Uid=sa;Pwd={§};",
        "connect(password='§')",
        "const pw = process.env.DB_PASSWORD || '§';",
        "PASSWORD: ${PASSWORD:-§}",
        "password: Ab3(§",
        "passphrase: ocean ribbon §".lower(),
        'Environment="DB_PASSWORD=ocean §"',
        "docker run -e 'DB_PASSWORD=ocean ribbon §' web",
        "java -Ddb.password=§ -jar shop.jar",
        "deploy --token §",
        '#define WIFI_PASSWORD "§"',
    ],
)
def test_a_password_by_its_name(form, numbered):
    secret = PASSWORD.lower() if form.startswith("passphrase") else PASSWORD
    lines = form.replace("§", secret).split("\n")
    text = "\n".join(f"{n}\t{line}" if numbered else line for n, line in enumerate(lines, 1))
    cleaned = redact(text)
    assert (secret in cleaned, cleaned.count("\n")) == (False, text.count("\n"))


@pytest.mark.parametrize(
    "form", ["process.env.JWT_SECRET ?? '§'", 'os.getenv("DB_PASSWORD", "§")', "ENV.fetch('API_TOKEN') { '§' }"]
)
def test_a_variables_default_is_masked_even_if_it_is_plain_words(form):
    assert redact(form.replace("§", "ocean-ribbon")) == form.replace("§", MASK)


def test_a_block_scalar_ends_where_its_indent_does():
    assert redact("password: >-\n  one two\nhost: db") == f"password: >-\n  {MASK}\nhost: db"


@pytest.mark.parametrize(
    "text",
    [
        f'connect("{RANDOM}")',
        f'store.unlock("{RANDOM}")',
        f'id = token.sign("{RANDOM}")',
        f"https://example.com/run/{RANDOM}",
        f"Your new API key is {HEX}",
        f"METRICS={HEX}",
        f"X-Vault-Token: {UUID}",
        f"Use this password to sign in:\n\n{HEX}\n",
        f"api_keys:\n  - {HEX}",
    ],
)
def test_a_random_string_that_is_no_hash_or_id(text):
    assert not any(secret in redact(text) for secret in (RANDOM, HEX, UUID))


@pytest.mark.parametrize("length", [20, 32, 64])
def test_nearly_every_random_string_is_recognised(length):
    source = random.Random(length)
    words = ["".join(source.choices(string.ascii_letters + string.digits, k=length)) for _ in range(500)]
    assert sum(word in redact(f"use {word} here") for word in words) <= 10


@pytest.mark.parametrize(
    "text",
    [
        "PASSWORD_ITERATIONS = 600000",
        "ok  \texample.com/shop/secret\t0.078s",
        "PASSWORD_MIN_LENGTH=12000",
        "self.password = password",
        "credentials: Credentials | None",
        "connect(user=user, password=password)",
        "privateKey: Uint8Array,",
        "private_key: Ed448PrivateKey",
        'name_token = r"[a-z]+"',
        'credentials = f"{user}:{secret}"',
        "crypto_aead_chacha20poly1305_encrypt SKStoreProductViewControllerDelegateProxy",
        "const privateKey = secp256k1.utils.randomPrivateKey();",
        'fetch(url, {credentials: "include"})',
        'PASSWORD_HELP = "Enter your password."',
        '"?token=" + token + "&page=2"',
        "password: must be eight characters long",
        "secretName: shop-tls",
        "DB_PASSWORD: ${DB_PASSWORD:?missing} ${API_TOKEN:+present}",
        "password: {{ .Values.password | b64enc }}",
        "MAIL_PASSWORD=\nMAIL_PORT=2525",
        'require_env("DB_PASSWORD", "DB_HOST")',
        "POSTGRES_PASSWORD_FILE=/run/secrets/db",
        "- name: PORT\n  value: 808080\n- name: DB_PASSWORD\n  valueFrom:",
        "PWD=/home/dev/shop",
        "mkdir -p build && ssh -p 2222 web",
        f"{HEX}  shop.tar.gz",
        f"GIT_COMMIT={HEX}12345678",
        f"cache key: {HEX}",
        f"session_id: {UUID}",
        f"created {UUID}",
        f'"integrity": "sha512-{RANDOM}{RANDOM}=="',
        f"example.com/shop v1.2.0 h1:{RANDOM}=",
        f'"requestId": "{RANDOM}"',
        f"toolu_01{RANDOM}",
        f"dist/assets/index-{RANDOM}.js",
        f"data:image/png;base64,{RANDOM}",
        "TestParseHTTP2FrameWithUTF8Headers convertUint8ArrayToBase64",
        "migrations/20300101120000_add_oauth2_to_users_v2.sql",
        "npm_config_user_agent=npm",
    ],
)
def test_evidence_stays(text):
    assert redact(text) == text


PIECES = [
    "password",
    "token",
    ": ",
    "=",
    "|",
    '"',
    "'",
    "\n",
    "  ",
    "\\",
    "-p ",
    "login ",
    "data:",
    "value",
    "İ",
    RANDOM,
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_keeps_its_lines(text):
    assert redact(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "name",
    """pwd pw passwd PGPASSWORD passphrase passcode creds credentials psk authtoken secretKey MYSQL_PWD GITHUB_PAT salt
    authorization requirepass bindpw sessionid APP_KEY""".split(),
)
def test_every_way_to_name_a_secret_has_a_cue(name):
    assert redact(f'{name}="{PASSWORD}"') == f'{name}="{MASK}"'


def test_a_very_long_value_is_masked_whole():
    assert redact("DB_PASSWORD=" + "word-" * 2000 + " next") == f"DB_PASSWORD={MASK} next"


@pytest.mark.parametrize("password", ["Walnut@Harbor42", "Tulip-Otter-61"])
@pytest.mark.parametrize(
    "form",
    [
        "the mailer pw is §",
        "use ops / § for the mailer login",
        "Log in as ops with §.",
        "メールのパスワードは § です。",
        "邮件的密码是§，请登录",
        "14:| admin@shop.example | § | Administrator |",
        "ops@shop.example,§,Ops",
        "heroku config:set MAIL_LOGIN='§'",
        "INSERT INTO users (email, password)\nVALUES ('a', 'x'), (lower('b'), '§');",
    ],
)
def test_a_chosen_password_beside_a_word_of_logging_in(form, password):
    assert redact(form.replace("§", password)) == form.replace("§", MASK)
    assert redact(f"say {password} now") == f"say {password} now"


PASSWORD_SENTENCES = [
    "The password is § now.",
    "データベースのパスワードは§です。",
    "密码是 §，请登录",
    "密码为：§请保存",
    "비밀번호는 `§` 입니다",
    "비밀번호는 §입니다",
]


@pytest.mark.parametrize("password", ["lantern2031", "orchard7lantern4", "s3cr3t-pw", "x9Kq2mPz"])
@pytest.mark.parametrize("form", PASSWORD_SENTENCES)
def test_what_a_sentence_calls_the_password(form, password):
    assert redact(form.replace("§", password)) == form.replace("§", MASK)


@pytest.mark.parametrize("password", ["lantern2031", "Secret12Key"])
@pytest.mark.parametrize("form", ["密码是§(测试)", "パスワードは §<br>", "密码是§[1]", "密码是§。"])
def test_a_word_and_a_number_that_looks_like_code_in_such_a_sentence(form, password):
    assert redact(form.replace("§", password)) == form.replace("§", MASK)


@pytest.mark.parametrize("word", ["argon2id", "AES-256-GCM", "hashPassword", "8"])
@pytest.mark.parametrize("form", PASSWORD_SENTENCES)
def test_a_technical_word_in_a_sentence_about_the_password_is_kept(form, word):
    assert redact(form.replace("§", word)) == form.replace("§", word)


@pytest.mark.parametrize("password", ["Walnut!Harbor42", "GlacierFennel#21", "maple_Quay74!"])
def test_words_with_a_number_and_a_telling_sign_need_no_cue(password):
    assert redact(f"net use deploy {password} /add") == f"net use deploy {MASK} /add"


@pytest.mark.parametrize(
    "text",
    [
        "The login bug is Issue#1234, fixed in shop/web#77 with passport@0.7.0",
        "The password is hashed with 'PBKDF2-SHA256' in auth.py#L120",
        "admin: UserController#show2 raised at Sheet1!A10",
        "INSERT INTO users (email, role) VALUES ('ops', 'owner');",
    ],
)
def test_what_has_a_sign_for_another_reason_is_kept(text):
    assert redact(text) == text
