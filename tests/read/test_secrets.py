import pytest

from condorlog.read.secrets import remove_secrets

ID = "<192.0.2.7:9618?CCBID=192.0.2.1:9618#31&sock=startd_5_ab12>#1700000000#42"
INFO = '[Encryption="YES";CryptoMethods="AES";]'
KEY = "0123456789abcdef" * 4
TOKEN = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJ0ZXN0In0.c2ln-bmF0_dXJl"


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        *[
            (f"about ({start}#{secret}) and more", f"about ({start}#...) and more")
            for start in (ID, "<x.x.x.x>#1700000000#42", "...#1700000000#42", "1700000000#42", "<a>#xxxxxx#42")
            for secret in (INFO + KEY, KEY, KEY[:40], "987654321", "a", "ab12...", INFO, INFO[:17], f"{INFO} {KEY}")
        ],
        (f"MASKED#{INFO}{KEY}", "MASKED#..."),
        (f'ES";]{KEY} end', 'ES";]... end'),
        (f"]{KEY} end", "]... end"),
        (f"{ID}#{KEY[:30]}\n> {KEY[30:]}) end", f"{ID}#...\n> ) end"),
        (f"{ID}#{KEY}\n1700000000 next", f"{ID}#...\n1700000000 next"),
        (f"{ID}#{INFO[:9]}\nnext]", f"{ID}#...\nnext]"),
        (f"sent TransKey=1#{KEY[:24]}", "sent TransKey=1#..."),
        ("read transkey=1f#ab12 ok", "read transkey=... ok"),
        (f"KEYPRINTF: [24] {KEY[:48]}", "KEYPRINTF: [24] ..."),
        ("wrong (cookie=12345)", "wrong (cookie=...)"),
        (f"run --token {TOKEN} now", "run --token eyJ... now"),
        (f"token%3D{TOKEN}&a", "token%3DeyJ...&a"),
        (f"T={TOKEN[:25]}", "T=eyJ..."),
        (f'ClaimId = "{ID}#{INFO.replace(chr(34), chr(92) + chr(34))}{KEY}"', f'ClaimId = "{ID}#..."'),
        ('[ claimid="odd"; A = 1 ]', '[ claimid="..."; A = 1 ]'),
        ('ChildClaimIds = { "a", "b" }', 'ChildClaimIds = "..."'),
        *[(f'{name} = "x"', f'{name} = "..."') for name in ("ClaimIds", "ClaimIdList", "Capability", "TransferKey")],
        ('_condor_PrivThing = "a \\" b"; A = 1', '_condor_PrivThing = "..."; A = 1'),
        (f"failed to find requested connection id {KEY[:40]}.", "failed to find requested connection id ...."),
        (f"received wrong connect id ({KEY[:40]}) from", "received wrong connect id (...) from"),
        (f'SECMAN: Cookie="{KEY.upper()}"', 'SECMAN: Cookie="..."'),
        (f"CONDOR_PRIVATE_SHARED_PORT_COOKIE={KEY} A=1", "CONDOR_PRIVATE_SHARED_PORT_COOKIE=... A=1"),
        (
            f"SharedPortEndpoint: failed to bind to {KEY}/collector",
            "SharedPortEndpoint: failed to bind to .../collector",
        ),
        (f"SharedPortEndpoint: changed from {KEY} to {KEY}, so", "SharedPortEndpoint: changed from ... to ..., so"),
        ("munge_token MUNGE:AwQFAAD+x/9aQ1mZc0Yk7Lr2Tt8=:", "munge_token MUNGE:...:"),
        ("get https://ann:p@s(s)'w@host:8/a@b.dat now", "get https://...@host:8/a@b.dat now"),
        (f"(https://{KEY}@host/a)", "(https://...@host/a)"),
        ("( URL file = https://host/a?sv=1&sig=x%3D )|", "( URL file = https://host/a?... )|"),
        (f"'s3://u:p@host/a?{KEY}', b", "'s3://...@host/a?...', b"),
        ("_condor_priv_n = 12", '_condor_priv_n = "..."'),
    ],
)
def test_secret_is_removed_and_counted_once(line, wanted):
    assert remove_secrets(line.encode()) == (wanted.encode(), 1)
    assert remove_secrets(wanted.encode()) == (wanted.encode(), 0)


def test_each_secret_of_a_list_is_counted():
    assert remove_secrets(f"{ID}#{KEY},{ID}#{KEY}".encode()) == (f"{ID}#...,{ID}#...".encode(), 2)


@pytest.mark.parametrize(
    "line",
    [
        f"{ID} is from 6.8",
        "<x.x.x.x>#1700000000#42 and xxx#1700000000#42",
        f'Capability = "{ID}"',
        'ClaimId = "masked#1700000000#42#..."',
        'PublicClaimId = "anything"',
        "GlobalJobId ( ap1#12.0#1700000000 )",
        'Capability = 7.5 && TransferKey == "x"',
        "registered with CCB server cm as ccbid 192.0.2.1:9618#31, request id 7",
        "MUNGE:1000:Client error",
        f"SharedPortEndpoint: failed to touch /var/lib/docker/{KEY}/sock",
        "ssh://git@host/a osdf:///a/b?recursive https://host:443/a?page=2",
        "handle_cookie_refresh wrote monkeyJournal2024.log",
    ],
)
def test_public_text_is_kept(line):
    assert remove_secrets(line.encode()) == (line.encode(), 0)


@pytest.mark.parametrize(
    "unit",
    [*("#", "#1", "1", "#1#2#[ ", "#[", "aeyJ", "eyJ.", "=", 'ClaimId="<', "ClaimId={", "_condor_priv", ";]", "\\"),
     *("SharedPo", "SharedPo" + "a" * 63, "://", "://a@", "://a?", "://a?b", "connection id ", "MUNGE:")],
)  # fmt: skip
def test_hostile_lines_do_not_stall(unit):
    """Quadratic time would hold the test up for minutes."""
    text, _ = remove_secrets((unit * (300_000 // len(unit)) + "\nlast\n").encode())
    assert text.endswith(b"\nlast\n")
