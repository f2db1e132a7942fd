from assertlint.keys import key_of
from assertlint.ledger import Ledger, Record


def test_a_record_is_dropped_with_those_that_it_used():
    ledger = Ledger()
    ledger.add({"findings": Record.of("old settings", None, [])})
    ledger.add({"inner": Record.of("", None, [1]), "other": Record.of("", None, [2])})
    ledger.add({"outer": Record.of("", None, [key_of("inner")])})
    ledger.add({"findings": Record.of("settings", None, [key_of("outer")])})
    ledger.drop({1})
    assert list(ledger.records) == ["other"]
