"""Two daemons cannot prove who they are, or cannot agree on how. Of the reasons that a stack shows, the first wins."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import Condition, said
from condorlog.model.error_stacks import FS_BROKEN, KEY_UNUSABLE, SCITOKEN_FAILED, Code, entry
from condorlog.model.steps import ADMIN, Fetch, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import FIRST, LAST, Alone, Lasts, Reason
from condorlog.reasons.security import LIMIT_TOKEN, TURNED_AWAY

_FAILED, _NOT_AGREED = said("trouble", how="not_authenticated"), said("trouble", how="not_agreed")
_LIST_TOKENS = c.Command("condor_token_list")
_METHODS = c.Command("condor_config_val -dump AUTHENTICATION_METHODS")
_FEATURES = c.Command("condor_config_val -dump _AUTHENTICATION _ENCRYPTION _INTEGRITY _NEGOTIATION")
_ON_BOTH = "on both {caller_host} and {callee_host}"
_OR_NO_TOKEN = Step(
    "IDTOKENS was not tried. If the pool uses tokens, {caller_host} has none. There, as root:", _LIST_TOKENS
)
_NOISE = "AUTHENTICATE:1004:Failed to authenticate using FS|FS:1004:Unable to lstat(/tmp/FS_XXXa1b2c3)"


def _failed(*entries: str) -> s.Sample:
    return s.claim_not_sent("|".join(["AUTHENTICATE:1003:Failed to authenticate with any method", *entries]))


def _tried(*methods: str) -> Condition:
    return entry(Code.METHOD_FAILED, method=methods)


def _using(method: str) -> str:
    return f"AUTHENTICATE:1004:Failed to authenticate using {method}"


_CREDENTIALS = [
    Reason("address_not_proven", TURNED_AWAY, ADMIN, priority=FIRST,
        when=_FAILED & (entry(Code.METHOD_FAILED, about="address") | said("address_not_proven")),
        says="the address in the credential is not the one that the connection comes from",
        steps=[Step("Look for NAT or a second network interface between the two. DISABLE_AUTHENTICATION_IP_CHECK turns "
                    "this check off, but makes a stolen credential easier to use.")],
        sample=_failed("AUTHENTICATE:1004:authenticated remote host does not match connection address (192.0.2.12 vs 192.0.2.99)")),
    Reason("signing_key_unusable", TURNED_AWAY, ADMIN,
        when=_FAILED & KEY_UNUSABLE,
        says="the key or trust domain for signing tokens is missing or cannot be read",
        steps=[Step("On the host that logs this, check that the key exists, belongs to root, and has mode 600. Do not "
                    "replace it: a new key makes all tokens invalid.",
                    c.local_settings("SEC_TOKEN_POOL_SIGNING_KEY_FILE", "SEC_PASSWORD_DIRECTORY", "TRUST_DOMAIN"))],
        sample=_failed(_using("IDTOKENS"), "TOKEN:1:Failed to read file /etc/condor/passwords.d/POOL securely.")),
    Reason("token_rejected", TURNED_AWAY, ADMIN,
        when=_FAILED & _tried("IDTOKENS", "IDTOKEN", "TOKEN"),
        says="the {caller}'s token is not accepted, so it has probably expired, or is from another issuer or signing key",
        more="These look the same in the logs, unless D_SECURITY is on.",
        steps=[Step("On {caller_host}, as root, read the token's expiry (exp), issuer (iss) and key (kid):", _LIST_TOKENS),
               Step("If it has expired, or does not fit these settings on {callee_host}, replace it with a new one from "
                    f"condor_token_create. {LIMIT_TOKEN}", c.local_settings("TRUST_DOMAIN", "SEC_PASSWORD_DIRECTORY"))],
        sample=_failed(_using("IDTOKENS"), _NOISE)),
    Reason("pool_password_missing", TURNED_AWAY, ADMIN,
        when=_FAILED & _tried("PASSWORD") & said("password_not_read"),
        says="the pool password {path} is missing or cannot be read",
        steps=[Step("On the host that logs this, put the pool's password there, for root only to read. Copy it over a "
                    "secure channel.", c.local_settings("SEC_PASSWORD_FILE"))],
        sample=s.claim_not_sent(_using("PASSWORD"), "read_password_from_filename(): read_secure_file(/etc/condor/pool_password) failed!")),
    Reason("pool_passwords_differ", TURNED_AWAY, ADMIN,
        when=_FAILED & _tried("PASSWORD"),
        says="the pool password on {caller_host} is not the one on {callee_host}",
        steps=[Step(f"Compare the checksum of this file {_ON_BOTH}. Copy the right one over a secure channel, for root "
                    "only to read. Back up the old file first: tokens that it signed will stop working. Then run "
                    "condor_reconfig there.", c.local_settings("SEC_PASSWORD_FILE")),
               Step("If the two are the same, check that each belongs to root and has mode 600.")],
        sample=_failed(_using("PASSWORD"), _NOISE)),
    Reason("scitoken_rejected", TURNED_AWAY, ADMIN,
        when=_FAILED & (SCITOKEN_FAILED | said("scitoken_unmapped")),
        says="the {caller}'s SciToken cannot be verified, or maps to no user",
        steps=[Step("Check the token's expiry and audience, the clocks, and that {callee_host} can reach the token's issuer.",
                    only_if=entry(Code.SCITOKEN_INVALID)),
               Step("Install the SciTokens library on the host that logs this.", only_if=entry(Code.NO_SCITOKENS_LIBRARY)),
               Step("If its issuer and subject should have access, the map file or a plugin must map them to a user:",
                    c.settings("{callee}", "CERTIFICATE_MAPFILE", "SEC_SCITOKENS_PLUGIN_NAMES", "SCITOKENS_SERVER_AUDIENCE"))],
        sample=_failed(_using("SCITOKENS"), "SCITOKENS:2:Failed to verify token and generate ACLs: token expired")),
    Reason("munge_failed", TURNED_AWAY, ADMIN,
        when=_FAILED & (entry(Code.MUNGE) | _tried("MUNGE")),
        says="authentication with MUNGE fails",
        steps=[Step(f"Check that munged runs {_ON_BOTH}, with the same key, and that their clocks agree.")],
        sample=_failed(_using("MUNGE"), "MUNGE:1000:Client error: 6: Socket communication error")),
    Reason("fs_authentication_broken", TURNED_AWAY, ADMIN,
        when=_FAILED & (FS_BROKEN | entry(Code.FS_UNKNOWN_USER)),
        says="FS authentication cannot use its directory, or does not know the user",
        steps=[Step("On {callee_host}, check that the caller has an account, and that this directory (/tmp if not set) has "
                    "space and has mode 1777, like /tmp:", c.local_settings("FS_LOCAL_DIR"))],
        sample=_failed(_using("FS"), "FS:1006:Unable to lookup uid 1234")),
    # FS is tried by default and always fails between hosts. A daemon without a token does not try IDTOKENS at all.
    # KERBEROS and SSL together are the rest of the default list, while one of them alone is somebody's choice.
    Reason("token_missing", TURNED_AWAY, ADMIN,
        when=_FAILED & _tried("FS") & ~(_tried("SSL") & ~_tried("KERBEROS")) & ~(_tried("KERBEROS") & ~_tried("SSL")),
        says="the {caller} cannot authenticate, and probably has no token",
        more="IDTOKENS is not among the methods that it tried, and FS works only within one host.",
        steps=[Step("On {caller_host}, as root, see whether it has a token:", _LIST_TOKENS),
               Step("If not, make one on the central manager with condor_token_create, put it into this directory on "
                    "{caller_host}, and run condor_reconfig there. " + LIMIT_TOKEN, c.local_settings("SEC_TOKEN_SYSTEM_DIRECTORY")),
               Step(f"If it has one, or the pool uses no tokens, compare the methods {_ON_BOTH}:", _METHODS)],
        sample=_failed(_NOISE)),
    Reason("certificate_rejected", TURNED_AWAY, ADMIN,
        when=_FAILED & _tried("SSL"),
        says="the {caller} could not authenticate with SSL, so a certificate may have expired or not be trusted",
        steps=[Step("On {callee_host}, check that the host certificate has not expired and names that host. On "
                    "{caller_host}, check that the CA file has its issuer. D_SECURITY logs which it is.",
                    c.local_settings("AUTH_SSL_SERVER_CERTFILE", "AUTH_SSL_CLIENT_CAFILE")),
               _OR_NO_TOKEN],
        sample=_failed(_using("SSL"), _NOISE)),
    Reason("method_failed", TURNED_AWAY, ADMIN,
        when=_FAILED & entry(Code.METHOD_FAILED),
        says="the {caller} could not authenticate to the {callee}[ with {method}]",
        steps=[Step(f"Check that method's credential (such as a keytab) {_ON_BOTH}. D_SECURITY logs why it fails."),
               _OR_NO_TOKEN],
        sample=_failed(_using("KERBEROS"), _NOISE)),
    Reason("no_common_method", TURNED_AWAY, ADMIN,
        when=_FAILED & (entry(Code.OUT_OF_METHODS) | entry(Code.ATTRIBUTE_MISSING) | said("no_method_left")),
        says="the {caller} could not authenticate, as it has no method in common with the {callee}",
        steps=[Step(f"Compare the methods {_ON_BOTH}. IDTOKENS counts only if the caller has a token. ALLOW settings "
                    "will not help.", _METHODS)],
        sample=_failed()),
    Reason("authentication_failed", TURNED_AWAY, ADMIN, priority=LAST,
        when=_FAILED,
        says="the {caller} could not authenticate to the {callee}",
        steps=[Step("The two need a method in common, and its credential (token or pool password). ALLOW settings will "
                    f"not help. Compare the methods {_ON_BOTH}:", _METHODS), Fetch("{callee}")],
        sample=s.claim_not_sent("SECMAN:2008:Authentication failed.")),
    Reason("signing_key_not_made", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, Lasts.UNTIL_RESTART, "The {daemon}[ on {its_host}] cannot issue or check tokens", blocks_jobs=False),
        when=said("signing_key_not_made"),
        says="it could not create the signing key {path}",
        steps=[Step("If the pool uses tokens, check that the key's directory exists on {daemon_host}, and that root "
                    "can write to it.")],
        sample=s.log("CollectorLog", "WARNING: Failed to create POOL token signing key in file /etc/condor/passwords.d/POOL")),
]  # fmt: skip

_SETTINGS = [
    Reason("security_settings_clash", TURNED_AWAY, ADMIN,
        when=_NOT_AGREED & said("security_clash"),
        says="one side has a SEC_* setting at REQUIRED that the other has at NEVER",
        steps=[Step(f"Compare SEC_*_AUTHENTICATION, SEC_*_ENCRYPTION and SEC_*_INTEGRITY {_ON_BOTH}. Change the one that "
                    "says NEVER, and run condor_reconfig there.", _FEATURES)],
        sample=s.claim_not_sent("SECMAN:2011:Connection closed during command authorization. Probably due to an unknown command.")
        | s.startd("DC_AUTHENTICATE: Unable to reconcile!")),
    Reason("security_settings_invalid", TURNED_AWAY, ADMIN,
        when=_NOT_AGREED & (said("own_security_invalid") | entry(Code.INVALID_POLICY, about="policy")),
        says="the SEC_* settings of the host that logs this contradict each other",
        steps=[Step("Encryption and integrity need authentication, and all three need negotiation. On that host, look "
                    "for one that is REQUIRED while what it needs is NEVER, or has no method:", _FEATURES)],
        sample=s.claim_not_sent("SECMAN:2002:Configuration Problem: The security policy is invalid.")),
    Reason("no_common_cipher", TURNED_AWAY, ADMIN,
        when=_NOT_AGREED & (said("no_common_cipher") | entry(Code.INVALID_POLICY, about="crypto") | entry(Code.NO_KEY, Code.KEY_EXCHANGE_FAILED)),
        says="the two sides cannot agree on a cipher or a key for encryption",
        steps=[Step(f"Compare the ciphers {_ON_BOTH}, and check that authentication is on. If one host is too old for "
                    "AES, upgrade it.", c.local_settings("SEC_DEFAULT_CRYPTO_METHODS", "SEC_DEFAULT_AUTHENTICATION"))],
        sample=s.claim_not_sent("SECMAN:2002:Remote server requires encryption but provided no crypto method to use")),
    Reason("crypto_library_failed", TURNED_AWAY, ADMIN,
        when=_NOT_AGREED & entry(Code.CRYPTO_LIBRARY_FAILED),
        says="the {caller} cannot make a key for the connection",
        steps=[Step("Check the OpenSSL installation and the system's crypto policy on {caller_host}.")],
        sample=s.claim_not_sent("SECMAN:2001:Failed to generate a new key for key exchange.")),
    Reason("handshake_incomplete", TURNED_AWAY, ADMIN, priority=LAST,
        when=_NOT_AGREED,
        says="the {caller} and the {callee} do not understand each other's security handshake",
        steps=[Step(f"Compare the versions {_ON_BOTH}, and bring the older up to date.", c.Command("condor_version"))],
        sample=s.claim_not_sent("SECMAN:2005:Failed to lookup session id.")),
    Reason("udp_session_unknown", "daemon_fault", ADMIN,
        alone=Alone(Severity.note, headline="The {daemon}[ on {its_host}] drops UDP messages", at_least=3, blocks_jobs=False),
        when=said("udp_session_unknown"),
        says="their senders use security sessions that it does not know",
        steps=[Step("This is harmless just after a restart. If it goes on, check that the senders use TCP:",
                    c.local_settings("UPDATE_COLLECTOR_WITH_TCP"))],
        sample=s.log("CollectorLog", *s.every_minute("DC_AUTHENTICATE: session cm:14:1798195259:3 NOT FOUND; this session was requested by <192.0.2.12:40511> with return address <192.0.2.12:9618>"))),
]  # fmt: skip

REASONS = _CREDENTIALS + _SETTINGS
