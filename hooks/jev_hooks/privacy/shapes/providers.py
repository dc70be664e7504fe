"""The prefixes by which providers mark their tokens. Most are listed in the default rules of gitleaks."""

from itertools import groupby
from typing import NamedTuple


class Provider(NamedTuple):
    name: str
    #: Separated by spaces.
    prefixes: str
    #: The fewest characters that follow a prefix.
    shortest: int = 24


PROVIDERS = (
    Provider("1Password", "ops_eyJ"),
    Provider("Adobe", "p8e-"),
    Provider("age", "AGE-SECRET-KEY-"),
    Provider("Alibaba Cloud", "LTAI", 16),
    Provider("Anthropic, OpenAI and others", "sk-", 16),
    Provider("Artifactory", "AKCp cmVmd"),
    Provider("Atlassian", "ATATT3"),
    Provider("AWS", "AKIA ASIA ABIA ACCA", 16),
    Provider("AWS Bedrock", "ABSK bedrock-api-key-"),
    Provider("Brevo", "xkeysib-"),
    Provider("Clojars", "CLOJARS_"),
    Provider("Databricks", "dapi"),
    Provider("Defined Networking", "dnkey-"),
    Provider("DigitalOcean", "dop_v1_ doo_v1_ dor_v1_"),
    Provider("Docker Hub", "dckr_pat_"),
    Provider("Doppler", "dp.pt. dp.st."),
    Provider("Duffel", "duffel_test_ duffel_live_"),
    Provider("Dynatrace", "dt0c01."),
    Provider("EasyPost", "EZAK EZTK"),
    Provider("Figma", "figd_"),
    Provider("Flutterwave", "FLWSECK_TEST- FLWSECK-", 12),
    Provider("Fly.io", "fo1_ fm1a_ fm1r_ fm2_"),
    Provider("Frame.io", "fio-u-"),
    Provider("GitHub", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", 20),
    Provider("GitLab", "glpat- gldt- glrt- glcbt- glffct- glft- glimt- glagent- gloas- glptt- glsoat- GR1348941", 20),
    Provider("Google", "AIza ya29. GOCSPX-"),
    Provider("Grafana", "glc_ glsa_ eyJrIjoi"),
    Provider("Groq", "gsk_"),
    Provider("HashiCorp Vault", "hvs. hvb."),
    Provider("Heroku", "HRKU-"),
    Provider("Hugging Face", "hf_ api_org_"),
    Provider("Infracost", "ico-", 32),
    Provider("Linear", "lin_api_"),
    Provider("Mailgun", "key-", 32),
    Provider("New Relic", "NRAK- NRII- NRJS-", 19),
    Provider("Notion", "ntn_"),
    Provider("npm", "npm_"),
    Provider("Octopus Deploy", "API-", 26),
    Provider("OpenShift", "sha256~"),
    Provider("Perplexity", "pplx-"),
    Provider("PlanetScale", "pscale_tkn_ pscale_oauth_ pscale_pw_"),
    Provider("Postman", "PMAK-"),
    Provider("Prefect", "pnu_"),
    Provider("Pulumi", "pul-"),
    Provider("PyPI", "pypi-"),
    Provider("ReadMe", "rdme_"),
    Provider("Replicate", "r8_"),
    Provider("RubyGems", "rubygems_"),
    Provider("Scalingo", "tk-us-"),
    Provider("SendGrid", "SG."),
    Provider("Sentry", "sntrys_ sntryu_"),
    Provider("SettleMint", "sm_aat_ sm_pat_ sm_sat_", 16),
    Provider("Shippo", "shippo_live_ shippo_test_"),
    Provider("Shopify", "shpat_ shpca_ shppa_ shpss_"),
    Provider("Slack", "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", 10),
    Provider("Sonar", "squ_ sqp_ sqa_"),
    Provider("Sourcegraph", "sgp_"),
    Provider("Square", "sq0atp- sq0csp-", 22),
    Provider("Stripe", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_", 10),
    Provider("Supabase", "sbp_ sb_secret_"),
    Provider("Tailscale", "tskey-"),
    Provider("Twilio", "SK", 32),
    Provider("Typeform", "tfp_"),
    Provider("TypeSafe", "ts_ tsk_ apikey_"),
    Provider("xAI", "xai-"),
)
SHORTEST_BODY = {prefix: provider.shortest for provider in PROVIDERS for prefix in provider.prefixes.split()}
#: The prefixes by their first two characters.
BY_START = {start: tuple(group) for start, group in groupby(sorted(SHORTEST_BODY), key=lambda prefix: prefix[:2])}
