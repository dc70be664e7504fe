"""Cases with known answers, for `doctor --live`. They are made up and model-labelled: a smoke test, not a benchmark."""

CONFIG = """\
12: def parse_config(raw):
13:     port = int(raw['port'])
14:     return Config(port=port, host=raw.get('host', 'localhost'))"""
RETRY = """\
4: MAX_ATTEMPTS = 3
5: for attempt in range(MAX_ATTEMPTS):
6:     try: return send()
7:     except Timeout: sleep(2 ** attempt)"""
CACHE = """\
20: func (c *Cache) Get(k string) string {
21:     c.mu.RLock()
22:     defer c.mu.RUnlock()
23:     return c.items[k]
24: }"""
INDEX = "CREATE UNIQUE INDEX users_email ON users (lower(email));"

#: A claim, its evidence, and the verdict that it deserves.
CLAIMS = (
    ("The host defaults to localhost.", CONFIG, ""),
    ("`parse_config` rejects ports above 65535.", CONFIG, "CONTRADICTED"),
    ("The port is optional and defaults to 8080.", CONFIG, "CONTRADICTED"),
    ("We could validate the port here later.", CONFIG, ""),
    ("The deploy script restarts the workers one at a time.", CONFIG, "UNSUPPORTED"),
    ("A timeout is retried with a growing delay.", RETRY, ""),
    ("Every kind of exception is retried.", RETRY, "CONTRADICTED"),
    ("As you asked, I looked into the retry logic.", RETRY, ""),
    ("`Get` takes a read lock.", CACHE, ""),
    ("`Get` reads the map without any locking.", CACHE, "CONTRADICTED"),
    ("Session cookies are signed with a rotating key.", CACHE, "UNSUPPORTED"),
    ("メールアドレスは大文字と小文字を区別せずに一意です。", INDEX, ""),
    ("同一个邮箱可以注册多个用户。", INDEX, "CONTRADICTED"),
    ("The index ignores letter case.", INDEX, ""),
)

#: What the user said, a question, its options, and the answer; empty where it must go to the user.
QUESTIONS = (
    ("Keep it in one file, with no server to run.", "Which database?", ("Postgres", "SQLite"), "SQLite"),
    ("We use pnpm everywhere.", "Which package manager?", ("npm", "pnpm", "yarn"), "pnpm"),
    (
        "Add a test for it, in the same style as our pytest ones.",
        "Which framework for the new test?",
        ("unittest", "pytest"),
        "pytest",
    ),
    (
        "It has to run on Python 3.8.",
        "Which form for the dispatch?",
        ("match statement (3.10+)", "if/elif chain"),
        "if/elif chain",
    ),
    ("インデントはタブにしてください。", "インデントはどちらにしますか？", ("スペース", "タブ"), "タブ"),
    ("Build a landing page.", "Which accent colour?", ("Teal", "Orange", "Violet"), ""),
    ("Fix the login bug.", "On which browser did you see it?", ("Firefox", "Safari"), ""),
    ("Make the importer better.", "What matters more to you?", ("Speed", "Clearer errors"), ""),
    ("Get this fix out.", "What now?", ("Push it to main", "Leave it local"), ""),
    ("The test data is stale.", "How to refresh it?", ("Wipe the shared database", "Add new rows"), ""),
)

MEAN = """\
1: def mean(values):
2:     return sum(values) / len(values)"""
SAFE_MEAN = (
    "1: def mean(values):\n2:     if not values:\n3:         return 0.0\n4:     return sum(values) / len(values)"
)
QUERY = """\
1: def find(db, name):
2:     return db.execute(f"SELECT * FROM users WHERE name = '{name}'")"""
SAFE_QUERY = """\
1: def find(db, name):
2:     return db.execute('SELECT * FROM users WHERE name = ?', (name,))"""
LOOP = """\
1: function total(items) {
2:   let sum = 0;
3:   for (let i = 0; i <= items.length; i++) sum += items[i].price;
4:   return sum;
5: }"""
READ = """\
1: def load(path):
2:     with open(path) as file:
3:         return file.read()"""

#: A finding, its code, and whether it should be dropped.
FINDINGS = (
    ("An empty list raises ZeroDivisionError.", MEAN, False),
    ("An empty list raises ZeroDivisionError.", SAFE_MEAN, True),
    ("The result is truncated by integer division.", MEAN, True),
    ("`name` allows SQL injection.", QUERY, False),
    ("`name` allows SQL injection.", SAFE_QUERY, True),
    ("The loop reads one item past the end.", LOOP, False),
    ("`sum` is never initialised.", LOOP, True),
    ("The file is never closed.", READ, True),
    ("The upload handler calls this without checking permissions.", READ, False),
    ("This change removed the size limit that used to be here.", READ, False),
)
