"""The library's way to a result in words."""

from gambeson.exact.bare_wound import BareWound
from gambeson.report.blocks import Report
from gambeson.report.blow import blow_report
from gambeson.report.wound import wound_report
from gambeson.table.blow import Blow


def explain(result: Blow | BareWound) -> Report:
    """The headline and the working. Print it, or read its `headline` and `steps`."""
    return blow_report(result) if isinstance(result, Blow) else wound_report(result)
