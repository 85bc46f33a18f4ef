"""The platform's standard wants a transaction to begin, commit and roll back in one method."""

from agent_profile.core.catalogue import phrase
from agent_profile.onec.checks.code.reporting import MethodReport
from agent_profile.onec.semantic.bsl.values import Value

CALLS = frozenset({"НачатьТранзакцию", "ЗафиксироватьТранзакцию", "ОтменитьТранзакцию"})

# Whether one is open depends on the path taken, so it is kept among the variables, under a key that is no name.
_STATE = object()
_BEGUN = Value(())


def called(check: MethodReport, procedure: str, at: int) -> None:
    check.transaction_calls.setdefault(procedure, at)
    check.frame.variables[_STATE] = _BEGUN if procedure == "НачатьТранзакцию" else None


def returned(check: MethodReport, at: int) -> None:
    if check.frame.variables.get(_STATE) is _BEGUN:
        check.returns_in_transaction.append(at)


def finish(check: MethodReport) -> None:
    begin, commit = (
        check.transaction_calls.get("НачатьТранзакцию"),
        check.transaction_calls.get("ЗафиксироватьТранзакцию"),
    )
    has_rollback = "ОтменитьТранзакцию" in check.transaction_calls
    report = check.whole.report
    if begin is None:
        if commit is not None:
            report(commit, "unpaired-transaction", phrase("code.never_begun"))
    elif not has_rollback:
        message = phrase("code.never_committed") if commit is None else phrase("code.never_rolled_back")
        report(begin, "unpaired-transaction", message)
    else:
        for at in check.returns_in_transaction:
            report(at, "unpaired-transaction", phrase("code.return_in_transaction"))
