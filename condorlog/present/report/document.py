"""Puts the templates, styles, scripts and data together into one file."""

import base64
import hashlib
from functools import cache
from importlib import metadata, resources

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from condorlog.basics.words import counted
from condorlog.diagnose import Diagnosis
from condorlog.present.page import shortened
from condorlog.present.report import limits
from condorlog.present.report.sampling import examples, most_telling_first
from condorlog.present.report.sequences import sequences
from condorlog.present.report.summary import summary_of
from condorlog.present.report.text import displayable, script_json
from condorlog.present.report.timeline import timeline_of
from condorlog.tables.selection import Selection

_PACKAGE = "condorlog.present.report"
_STYLES = ("theme", "page", "timeline", "sequence", "narrow", "print")
# They share one scope, and each may use those before it.
_SCRIPTS = (
    "dom", "format", "model", "state", "address", "axis", "tooltip", "shapes", "tally", "lane", "lanes", "legend",
    "charts", "zoom", "times", "filters", "list", "sequence", "attempt", "main",
)  # fmt: skip


def report_html(diagnosis: Diagnosis, selection: Selection) -> str:
    """`diagnosis` is the whole one; the report shows what `selection` keeps of it."""
    diagnosis = selection.apply(diagnosis)
    linked = examples(diagnosis)
    timeline = timeline_of(diagnosis, selection, linked)
    variables = summary_of(diagnosis, selection)
    variables.update(timeline=None, sequences=None)
    if timeline:
        variables["left_out"] += timeline.left_out
        opening = linked[0].id if linked else ""
        variables |= {"timeline": Markup(timeline.json), "timeline_sections": timeline.sections, "opening": opening}
        # Log lines get the room that everything else leaves.
        room = limits.MOST_BYTES - len(_template().render(variables).encode())
        lines = sequences(most_telling_first(diagnosis, timeline.verdicts, linked), room)
        variables["sequences"] = Markup(script_json(lines))
        if (n_told := len(lines["byAttempt"])) < len(timeline.verdicts):
            variables["left_out"].append(
                f"Log lines are included for {n_told:,} of {counted(len(timeline.verdicts), 'attempt')}, examples of "
                "the findings first. The others have their job, slot, times and cause only."
            )
    return _template().render(variables)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"shortened": shortened, "counted": counted, "number": "{:,}".format}
    style = _joined("styles", _STYLES, "css")
    script = f'"use strict";\n{{\n{_joined("scripts", _SCRIPTS, "js")}}}\n'
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:"
    assets = {"style": Markup(style), "script": Markup(script), "policy": Markup(policy)}
    return environment.get_template("report.html", globals=assets | {"version": metadata.version("condorlog")})


def _finalize(value: object) -> object:
    """Every text that a template writes is first made printable, and then escaped."""
    return displayable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _joined(folder: str, names: tuple[str, ...], suffix: str) -> str:
    files = resources.files(_PACKAGE) / folder
    return "\n".join((files / f"{name}.{suffix}").read_text("utf-8") for name in names)


def _digest(source: str) -> str:
    """Names the one style sheet or script that the page's Content-Security-Policy allows."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
