from condorlog_parsers.error_stacks import Entry, entries_in


def test_a_stack_is_split_at_bars_and_line_breaks():
    message = "Failed for <192.0.2.12:9618>: SECMAN:2004:No session.|CEDAR:6001:Failed to connect\nCCBClient:6009:a|b"
    assert entries_in(message) == (
        Entry("SECMAN", 2004, "No session."),
        Entry("CEDAR", 6001, "Failed to connect"),
        Entry("CCBClient", 6009, "a|b"),
    )


def test_addresses_and_session_ids_are_not_entries():
    assert entries_in("session ep1:14:1798195259:3 of <[2001:DB8:12:1::1]:9618>") == ()


def test_an_entry_names_its_method():
    assert entries_in("AUTHENTICATE:1004:Failed to authenticate using SSL")[0].details == {"method": "SSL"}
