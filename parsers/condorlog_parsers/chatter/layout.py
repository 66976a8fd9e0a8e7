"""Lines with hardly any words: the frame of a banner, and the items of lists that a daemon prints as it starts."""

from condorlog_parsers.rule import Rule
from condorlog_parsers.tokens import unnamed

_PATH_SO_FAR = r"(?:/|[A-Za-z]:[\\/])(?:\S+ ){0,2}?\S*?"  # two spaces will do for "Program Files (x86)"

RULES = [
    Rule("spacer", [unnamed(r"(?:-{4,}|={4,})?")], "8.8", "-" * 20),
    Rule("banner_frame", ["********", unnamed(r"\**")], "23.9", "*" * 54),
    Rule(
        "banner_executable",
        ["**", unnamed(rf"{_PATH_SO_FAR}(?=condor_)"), "condor_", unnamed(r"\S+")],
        "23.9",
        "** /usr/sbin/condor_master",
    ),
    Rule(
        "config_sources",
        [unnamed(rf"{_PATH_SO_FAR}(?=conf)"), "conf", unnamed(r".*\|\s*$|\S*")],
        "23.9",
        "/etc/condor/config.d/00-security",
    ),
    Rule("config_sources", [unnamed(r"/[^\s|]+"), "|"], "8.5", "/usr/libexec/condor/make_defaults|"),
    Rule("queue_super_user", "root", "23.9"),
    Rule("queue_super_user", "condor", "23.9"),
]
