"""Secrets that their place gives away: in a URL, a header, a program's arguments or a statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.privacy import values
from jev_hooks.privacy.shapes.scan import Scan, Span


class Shape(NamedTuple):
    name: str
    #: In lower case. The pattern is tried only on a line that holds one.
    cues: tuple[str, ...]
    #: In verbose form. The last group that matched is the secret.
    pattern: str
    #: Texts in which it must mask what stands at §, and texts that it must leave alone.
    masks: tuple[str, ...]
    keeps: tuple[str, ...] = ()
    #: Where this is not in the text, the cues need no search. For a shape that has many.
    gate: str = ""


#: Other arguments of the same command.
_LATER = r"(?:[^\n|;&\\]|\\\n?){0,300}?"
_ARGUMENT = r"""(?: "([^"\n]{3,256}+)" | '([^'\n]{3,256}+)' | ([^\s"'`|;&<>\\-][^\s"'`|;\\]{2,256}+) )"""
_OPERAND = r"[^\s-]\S{0,128}+"
_SQL_TEXT = r"""\\?["']([^'"\n\\]{1,256}+)\\?["']"""
_CREDENTIAL = r"[\w.~+/=:-]"


def _flag(programs: str, gate: str, flag: str, *masks: str, keeps: tuple[str, ...] = ()) -> Shape:
    """A password after a short flag, which means something else to other programs."""
    cues = tuple(programs.split("|"))
    program = "|".join(map(re.escape, cues))
    pattern = rf"\b(?:{program}) {_LATER} (?<=\s) (?:{flag}) {_ARGUMENT}"
    return Shape(f"a flag of {cues[0].strip()}", cues, pattern, masks, keeps, gate)


SHAPES = (
    Shape(
        "a password in a URL",
        ("://",),
        r"""://[^\s/:"']{0,128}+ : (?!\d{1,5}[/?"',]) ([^\s"']{1,256}) @""",
        ("postgres://app:§@db:5432/shop", "redis://:§@cache/0", "smtp://me@example.com:§@mail:587"),
        ("http://localhost:8080/users/me@home", "postgres://app:${DB_PASSWORD}@db/shop"),
    ),
    Shape("a token as a URL's user", ("://",), r"://([\w-]{20,256}+)@", ("https://§@example.com/shop.git",)),
    Shape(
        "a connection string without a scheme",
        ("@tcp(", "@unix(", "jdbc:oracle", "sqlplus", "expdp", "impdp"),
        r"""\w:([^\s:"']{1,128}?)@(?:tcp|unix)\(
            | (?:thin:|(?:sqlplus|expdp|impdp)\ (?:-\w+\ )?)\w++/([^\s@]{3,128}+)""",
        ("app:§@tcp(db:3306)/shop", "jdbc:oracle:thin:app/§@db:1521/shop", "sqlplus -s app/§@shop"),
        gate="@",
    ),
    Shape(
        "a line of a PostgreSQL password file",
        (":5432:", ":*:"),
        r"[\w*]:(?:5432|\*):[\w*-]{1,64}+:[\w*-]{1,64}+:(\S{3,256}+)",
        ("db:5432:shop:app:§",),
    ),
    Shape(
        "a webhook's address",
        ("hooks.", "webhook", "api.telegram.org"),
        r"""(?: hooks\.slack\.com/(?:services|workflows|triggers)/ | /api/webhooks/\d++/ | /IncomingWebhook/
              | hooks\.zapier\.com/hooks/catch/ | api\.telegram\.org/bot ) ([\w/:-]{12,}+)""",
        ("https://hooks.slack.com/services/§", "https://discord.com/api/webhooks/1234/§"),
        gate="://",
    ),
    Shape(
        "a JSON Web Token",
        ("eyj",),
        r"(?<![\w-]) (eyJ[\w-]{8,}+ (?:\.[\w-]*+){2,4})",
        ("eyJ§.§.§",),
    ),
    Shape(
        "an Azure client secret",
        ("q~",),
        r"(?<![\w~.-]) ([\w~.-]{3}\dQ~[\w~.-]{20,40}+)",
        ("abc8Q~§",),
    ),
    Shape(
        "a password's hash",
        ("$2a", "$2b", "$2y", "$1$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "pbkdf2", "scram-sha"),
        r"(?: \$(?:2[abxy]?|[156y]|apr1|argon2\w{1,2}) | pbkdf2[\w:-]{1,30}+ | SCRAM-SHA-256 ) \$ ([\w$./+=,:]{20,}+)",
        ("admin:$2b$12$§", "root:$6$salt$§:19000:0"),
        gate="$",
    ),
    Shape(
        "a bearer token",
        ("bearer",),
        rf"(?i:bearer)\ + ( (?={_CREDENTIAL}{{0,64}}\d){_CREDENTIAL}{{12,}}+ | {_CREDENTIAL}{{24,}}+ )",
        ("sent Bearer § to it",),
        ("a bearer authentication scheme",),
    ),
    Shape(
        "an authorization header",
        ("authorization",),
        r"""(?i) authorization \\?["']?\]? (?:\ ?[:=,]|\ =>)? \ ?\[?\\?["']?
             (?:basic|token|bearer|api-?key|key|bot|ssws|splunk|negotiate|ntlm|oauth|client-id) [ ]
             (?![a-z]{1,14}[\ .,]) ([^\s"'`\\,;]{6,}+)""",
        ("Authorization: Basic §", '{"authorization": "Token §"}', 'proxy_set_header Authorization "Basic §";'),
        ("Authorization: Bearer $TOKEN", "the authorization token expired today"),
    ),
    Shape(
        "a cookie",
        ("cookie",),
        r"""(?i) (?: set-cookie \\?["']?:\ ?\[?\\?["']? [\w.-]{1,64}+= ([^\s;"'\\]{8,}+)
                   | (?<![\w-])(?:cookie\\?["']?:|--cookie)\ ?\\?["']? (?=[\w.-]{1,64}=) ([^\n"'\\]{10,}+) )""",
        ("< Set-Cookie: sid=§; Path=/", "curl -H 'Cookie: theme=dark; sid=§' localhost"),
        ("cookie: str = None",),
    ),
    Shape(
        "a line of a cookie jar",
        ("\ttrue\t", "\tfalse\t"),
        r"\t(?:TRUE|FALSE)\t\d++\t[^\t\n]{1,128}+\t(\S{8,}+)",
        ("example.com\tFALSE\t/\tTRUE\t0\tsid\t§",),
        gate="e\t",
    ),
    Shape(
        "an XML element",
        ("word>", "passwd>", "phrase>", "secret>", "token>", "key>"),
        r"""<[\w:.-]{0,40}?(?i:password|passwd|passphrase|secret|token|(?:api|access|secret|private)[_-]?key)
            (?:\ [^<>\n]{0,200}+)?> (?:<!\[CDATA\[)? ([^<\n]{1,512}?) (?:\]\]>)? </""",
        ("<password>§</password>", '<wsse:Password Type="text">§</wsse:Password>'),
        ("<password>${env.PASSWORD}</password>",),
        gate="</",
    ),
    Shape(
        "a password in SQL",
        ("identified ", "password '", "password \\", 'password "'),
        rf"""(?i) (?: identified\ (?:with\ \w++\ )?by
                    | \b(?:with|encrypted|login|set|(?:user|role)\ \S{{1,64}}+)\ password ) \ {_SQL_TEXT}""",
        ("CREATE USER app IDENTIFIED BY '§';", "ALTER ROLE app WITH LOGIN PASSWORD '§'"),
    ),
    Shape(
        "a password in a sentence",
        ("password ",),
        r"""(?i) password\ (?:\w++\ ){0,3}?(?:for|of)\ [^\n]{1,60}? (?:\ is:?|:)\ ["'`]?
            (?=[^\s]{0,64}[\d!@\#%]) ([^\s"'`]{5,}[^\s"'`.,])""",
        (
            "The password for the admin user is §.",
            "A temporary password for root@localhost: §",
            "A password was made for root@localhost: §",
        ),
        ("The password for each user is hashed.",),
    ),
    Shape(
        "a login in a netrc file",
        ("login ",),
        r"\b(?:machine\ \S{1,128}+|default)\s+login\ \S{1,128}+\s+password\ (\S++)",
        ("machine example.com login me password §",),
    ),
    Shape(
        "a user and password as arguments in code",
        ("auth(", "auth=", "auth = (", "login(", "authenticate(", "credential", "getconnection("),
        r"""(?: [Aa]uth(?:\ ?=\ ?)? | login | authenticate | Credentials? | getConnection )
            \( (?:[^(),\n]{1,200}+,\ ?)?? ["'][^"'\n]{1,128}+["'],\ ?["']([^"'\n]{4,256}+)["']\)""",
        ("get(url, auth=('app', '§'))", 'smtp.login("me@example.com", "§")', 'getConnection(url, "app", "§")'),
    ),
    Shape(
        "a password piped to a program",
        ("-stdin", "sudo -s", "chpasswd", "--with-token", "secret ", "secrets ", "env add"),
        rf"""(?:echo|printf)\ (?:-n\ |["']?%s(?:\\n)?["']?\ )? {_ARGUMENT} \ ?\| {_LATER}
             (?:-stdin|sudo\ -S|chpasswd|--with-token|secrets?\ (?:put|create|set|versions\ add)
                | env\ add\ \w{{0,40}}?(?:PASS|SECRET|TOKEN|KEY|LOGIN))
             | (?:-stdin|--with-token) {_LATER} <<<\ ? {_ARGUMENT}""",
        (
            "echo § | docker login -u me --password-stdin",
            "echo '§' | sudo -S ls",
            "gh auth login --with-token <<< §",
            "printf § | gcloud secrets create db",
            "printf '%s' '§' | vercel env add SMTP_PASSWORD production",
        ),
        ('echo "$TOKEN" | docker login -u me --password-stdin',),
    ),
    Shape(
        "a user and password after a flag",
        ("curl", "http ", "https ", "smbclient", "lftp", "etcdctl"),
        rf"""\b(?:curl|https?(?=\ )|smbclient|lftp|etcdctl) {_LATER} (?<=\s)
             (?:-[a-zA-Z]{{0,4}}[uU]|-a|--(?:proxy-)?user|--auth)
             [\ =]? ["']? [^\s:%,"']{{0,128}}+ [:%,] (?!//) ([^\s"']++)""",
        ("curl -su admin:§ localhost", "http -a admin:§ localhost", "smbclient //files/share -U me%§"),
        gate=" -",
    ),
    Shape(
        "a password as an operand",
        ("htpasswd", "_passwd", "rabbitmqctl", "vault ", "mc alias", "securestring", "wpa_passphrase", "mysqladmin"),
        rf"""(?: htpasswd\ -\w{{0,4}}n\w{{0,4}}\ {_OPERAND}
               | (?:htpasswd|mosquitto_passwd)\ (?:-\w++\ )++{_OPERAND}\ {_OPERAND}
               | (?:add_user|change_password|authenticate_user|wpa_passphrase)\ {_OPERAND}
               | vault\ (?:login|operator\ unseal) | mc\ alias\ set(?:\ {_OPERAND}){{3}}
               | ConvertTo-SecureString(?:\ -String)? | mysqladmin{_LATER}\ password ) \ {_ARGUMENT}""",
        ("htpasswd -bc users admin §", "rabbitmqctl add_user app §", 'ConvertTo-SecureString "§" -AsPlainText'),
    ),
    Shape(
        "a user and password in a proxy's settings",
        ("stats auth ", ":cl:"),
        r"(?: stats\ auth\ [\w.-]++ | [\w.-]:CL ) : (\S{3,256}+)",
        ("  stats auth admin:§", "users me:CL:§"),
    ),
    Shape(
        "a value before the header that it is for",
        ("forhttpheaderfield",),
        r""" "([^"\\\n]{8,512}+)",\ forHTTPHeaderField:\ "[\w-]{0,40}(?i:key|token|secret)" """,
        ('request.setValue("§", forHTTPHeaderField: "X-Api-Key")',),
        ('request.setValue("application/json", forHTTPHeaderField: "Accept")',),
    ),
    Shape("a pass phrase for OpenSSL", ("pass:",), r"""\ -pass\w{0,4}\ ["']?pass:([^\s"']++)""", ("x -passin pass:§",)),
    Shape("a password for Redis", ("auth ",), rf"(?:^|>\ )AUTH\ (?:\w++\ )?{_ARGUMENT}\r?$", ("db:6379> AUTH §",)),
    Shape(
        "a password after a user",
        (" -u ", " --user", "/user:"),
        rf"""(?: \ (?:-u|--user(?:name)?)\ {_OPERAND}\ -p\ (?![\d.:]++(?:\s|/|$)) (?=\S{{0,64}}[\d!@\#%])
               | \ /user:{_OPERAND}\ (?!/) ) {_ARGUMENT}""",
        ("influx setup -u admin -p §", "net use Z: /user:me §"),
        ("docker run -u app -p 8080:80 web", "mysql -u root -p shop"),
    ),
    Shape(
        "a line of a network device's settings",
        ("community", "enable ", "username "),
        r"(?: \b(?:r[ow]|snmp-server\ )community | \b(?:enable|username\ \S++)\ (?:secret|password)\ \d ) \ (\S{6,}+)",
        ("rocommunity §", "username admin secret 0 §"),
    ),
    _flag(
        "login ",
        " -p",
        r"-p[\ =]?",
        "docker login -u me -p § registry.example.com",
        "az login --service-principal -u me \\\n  -p §",
        keeps=("docker login && docker run -p 8080:80 web",),
    ),
    _flag("mysql|mariadb|7z|unrar", " -p", "-p", "mysqldump -u root -p§ shop", keeps=("mysql -u root -p shop",)),
    _flag("sshpass", " -p", r"(?<=sshpass\ )-p\ ?", "sshpass -p § ssh -p 2222 web"),
    _flag(
        "mongosh|mongo |mongodump|mongorestore|mongoexport|mongoimport|cqlsh|cypher-shell",
        " -p",
        r"-p\ ?(?![\d:]+\s)",
        "mongosh -u app -p § shop",
        keeps=("docker run --name mongo -p 27017:27017 mongo",),
    ),
    _flag("redis-cli|valkey-cli", "-cli", r"(?:-a|(?i:auth))\ ", "redis-cli -h cache -a § ping"),
    _flag(
        "sqlcmd|bcp |isql|mosquitto_|ipmitool|zip |unzip ",
        " -p",
        r"-P\ ?",
        "sqlcmd -S db -U sa -P §",
        "zip -P § a.zip a",
    ),
    _flag("ldap|add-generic-password", " -w ", r"-w\ ", "ldapsearch -x -D cn=admin -w § uid=me"),
    _flag("ssh-keygen|openssl", " -", r"-[NPkK]\ ", "ssh-keygen -t ed25519 -N '§'", "openssl enc -aes256 -k §"),
    _flag("curl", " -b ", r"""-b\ (?=["']?[\w.-]+=)""", "curl -b 'sid=§' localhost"),
    _flag(
        "secret |secretsmanager |put-parameter",
        " -",
        r"(?:--body|-b|--value|--secret-string)[\ =]",
        "gh secret set DEPLOY --body §",
        "aws ssm put-parameter --name /shop/db --value '§'",
    ),
    Shape(
        "a value given to a secret store",
        ("--from-literal", "secrets set", "kv put"),
        rf"""(?: --from-literal[\ =] | (?:secrets\ set|kv\ put\ \S{{1,128}}+)\ ) ["']?[\w.-]{{1,64}}+= {_ARGUMENT}""",
        ("kubectl create secret generic db --from-literal=url=§", "fly secrets set MAIL=§"),
    ),
)
_GATES = tuple({shape.gate: None for shape in SHAPES})


def matches(shape: Shape, scan: Scan) -> Iterator[Span]:
    for line in {line for cue in shape.cues if cue in scan.lower for line in scan.lines_with(cue)}:
        for found in re.compile(shape.pattern, re.VERBOSE | re.MULTILINE).finditer(scan.text, *line):
            secret = found.lastindex or 0
            if not values.is_stand_in(found[secret]):
                yield found.span(secret)


def find(scan: Scan) -> Iterator[Span]:
    open_gates = {gate for gate in _GATES if gate in scan.lower}
    for shape in SHAPES:
        if shape.gate in open_gates and scan.has_any(shape.cues):
            yield from matches(shape, scan)
