import pytest

from condorlog.read.paste import Excerpt, Paste, split_paste

BUSY = "03/07/24 09:05:01 slot1: Changing activity: Idle -> Busy"
OWNER = "03/07/24 09:05:02 slot1: Remote owner is alice@example.org"
HELD = "03/07/24 09:05:03 (7.0) (99): Job 7.0 going into Hold state (code 13,2): out.txt is gone"
REJECTED = "03/07/24 09:05:04       Rejected 7.0 alice@example.org <192.0.2.1:9618>: no match found"
AD = ['MyType = "Job"', "RequestCpus = 1"]
STACK = ["Stack dump for process 7 at timestamp 1709802301 (2 frames)", "condor_startd(main+0x1d)[0x4e]", "[0x4f]"]
TABLE = ["Step    Matched  Condition", "-----  --------  ---------", "[0]  0  [1] ||", "        [2]"]


def split(*lines: str) -> Paste:
    paste = split_paste("".join(f"{line}\n" for line in lines).encode())
    assert paste
    return paste


def logs(*lines: str) -> list[list[str]]:
    return [excerpt.text.decode().splitlines() for excerpt in split(*lines).excerpts]


def test_excerpts_and_prose_keep_their_line_numbers() -> None:
    paste = split("> StartLog on ep1:", "> -----", f"> {BUSY}", ">", f"> {OWNER}", "And then:", HELD, "   Bob")
    assert paste.excerpts == [
        Excerpt(f"{BUSY}\n{OWNER}\n".encode(), [3, 5], "StartLog on ep1:"),
        Excerpt(f"{HELD}\n".encode(), [7], "And then:"),
    ]
    assert paste.prose == "StartLog on ep1:\n-----\n\n\n\nAnd then:\n\n   Bob\n"


@pytest.mark.parametrize("margin", [">", "> ", ">> ", " > > ", "| ", "Bob> ", "    ", "\t", "&gt; ", ">\xa0", "# "])
def test_margins_go_and_continuation_lines_stay(margin: str) -> None:
    log = [BUSY, *AD, OWNER, "|SECMAN:2003:TCP connection failed.", BUSY, *TABLE, OWNER, *STACK]
    assert logs(*(margin + line for line in log)) == [log]


@pytest.mark.parametrize(
    ("heading", "label"),
    [
        ("==> ep1/StartLog <==", "ep1/StartLog"),
        ("$ tail x.txt", "$ tail x.txt"),
        ("Hello.", ""),
        ("StartLog", "StartLog"),
    ],
)
def test_headings_become_labels_that_outlast_an_elision(heading: str, label: str) -> None:
    assert [excerpt.label for excerpt in split(heading, "```", BUSY, "...", OWNER, "```").excerpts] == [label] * 2


@pytest.mark.parametrize(
    "between",
    [
        "...",
        "[...]",
        "[snip]",
        "<snip>",
        "--",
        "\u2026",
        "[30 lines omitted]",
        "and a bit later",
        "ShadowLog:",
        "{code}",
    ],
)
def test_what_ends_an_excerpt(between: str) -> None:
    assert logs(HELD, between, OWNER) == [[HELD], [OWNER]]


def test_a_new_depth_ends_an_excerpt() -> None:
    assert logs(f"> {BUSY}", f">> {OWNER}") == [[BUSY], [OWNER]]


@pytest.mark.parametrize("wrapped_too", [[], [REJECTED[:68], REJECTED[68:]] * 2])
@pytest.mark.parametrize(
    "prose",
    [
        "Any ideas?",
        "Thanks,",
        "Bob",
        "The job stays on hold.",
        "so the startd refuses the claim",
        "(sorry for the long mail)",
        "condor_q -hold says the same",
        "It ran on 23.0.1 without trouble",
        "7.0:  Run analysis summary.  Of 2 machines,",
        "Date: Thu, 7 Mar 2024 09:05:01 -0600",
    ],
)
def test_free_text_does_not_swallow_prose(wrapped_too: list[str], prose: str) -> None:
    paste = split("Log:", *wrapped_too, HELD, prose)
    assert paste.excerpts[-1].text.endswith(f"{HELD}\n".encode())
    assert prose in paste.prose


@pytest.mark.parametrize(
    ("pasted", "wanted"),
    [
        ([f"> {REJECTED[:60]}", REJECTED[60:]], [REJECTED]),
        ([f"> {REJECTED[:70]}", f"> {REJECTED[70:]}"], [REJECTED]),
        ([REJECTED[:70], REJECTED[70:]], [REJECTED]),
        ([REJECTED[:54], "", REJECTED[55:]], [REJECTED]),
        ([BUSY[:-6], BUSY[-6:]], [BUSY]),
        ([f"{BUSY} {OWNER}"], [BUSY, OWNER]),
        ([f"{BUSY} {OWNER[:8]}", OWNER[9:]], [BUSY, OWNER]),
        ([f"> {BUSY} {OWNER[:4]}", f"> {OWNER[4:]}"], [BUSY, OWNER]),
        ([f"All it says is this: {BUSY}"], [BUSY]),
        ([f"{{noformat}}{BUSY}", f"{OWNER}{{noformat}}"], [BUSY, OWNER]),
        ([f"`{BUSY}`", f"*{OWNER}*", f"- {BUSY}", f'"{OWNER}"'], [BUSY, OWNER] * 2),
        ([REJECTED.replace("<", "&lt;").replace(">", "&gt;")], [REJECTED]),
        ([REJECTED.replace(".org", ".org<mailto:alice@example.org>")], [REJECTED]),
        (["03/07/24 09:05:01 Can\u2019t open \u201cx\u201d"], ['03/07/24 09:05:01 Can\'t open "x"']),
        (
            ["> 03/07/24 09:05:01 (pid:4711) (D_ALWAYS) ** Log last touched", "> 3/7 09:04:00"],
            ["03/07/24 09:05:01 (pid:4711) (D_ALWAYS) ** Log last touched 3/7 09:04:00"],
        ),
    ],
)
def test_damage_is_undone(pasted: list[str], wanted: list[str]) -> None:
    assert logs(*pasted) == [wanted]


def test_a_time_in_a_sentence_is_no_message() -> None:
    assert logs("It failed at 03/07/24 09:05:01 and again later.", "Last failed match: Thu Mar 7 09:05:01 2024") == []


def test_a_short_syslog_excerpt_is_a_log_even_if_no_message_is_known() -> None:
    log = [
        "Mar  7 09:05:01 ep1 condor_startd[7]: Site hook counted 3 widgets",
        "Mar  7 09:05:02 ep1 condor_startd[7]: Site hook gave up",
    ]
    assert logs("Here is my journal:", "", *log, "", "Thanks, Bob") == [log]


ENTRY = ["012 (007.000.000) 2024-03-07 09:05:01 Job was held.", "\tout.txt is gone", "\tCode 13 Subcode 2", "..."]


@pytest.mark.parametrize("form", ["# {}", "    # {}", "// {}", "> # {}", "`{}`", "#{}"])
def test_marks_go_from_what_is_no_daemons_line(form: str) -> None:
    assert split(*map(form.format, ENTRY)).prose.splitlines() == ENTRY


def test_a_fence_on_the_line_of_the_text_goes() -> None:
    assert split(f"```{ENTRY[0]}", *ENTRY[1:-1], "...```").prose.splitlines() == ENTRY


def test_roots_prompt_is_no_comment() -> None:
    assert split("# tail StartLog", BUSY).excerpts[0].label == "# tail StartLog"
