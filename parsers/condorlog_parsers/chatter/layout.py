"""Lines with hardly any words: the frame of a banner, and the items of lists that a daemon prints as it starts."""

import pyparsing as pp

from condorlog_parsers.rule import Rule

_PATH_SO_FAR = r"(?:/|[A-Za-z]:[\\/])(?:\S+ ){0,2}?\S*?"  # two spaces will do for "Program Files (x86)"

RULES = [
    Rule("spacer", [pp.Regex(r"(?:-{4,}|={4,})?")], "8.8", "-" * 20),
    Rule("banner_frame", ["********", pp.Regex(r"\**")], "23.9", "*" * 54),
    Rule(
        "banner_executable",
        ["**", pp.Regex(rf"{_PATH_SO_FAR}(?=condor_)"), "condor_", pp.Regex(r"\S+")],
        "23.9",
        "** /usr/sbin/condor_master",
    ),
    Rule(
        "config_sources",
        [pp.Regex(rf"{_PATH_SO_FAR}(?=conf)"), "conf", pp.Regex(r".*\|\s*$|\S*")],
        "23.9",
        "/etc/condor/config.d/00-security",
    ),
    Rule("config_sources", [pp.Regex(r"/[^\s|]+"), "|"], "8.5", "/usr/libexec/condor/make_defaults|"),
    Rule("queue_super_user", "root", "23.9"),
    Rule("queue_super_user", "condor", "23.9"),
]
