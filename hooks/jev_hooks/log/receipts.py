"""The receipt of a logged turn. The hook spares most turns the time that one takes, so it is made when asked for."""

import os

from jev_hooks.claims import catalog, policy, receipt
from jev_hooks.claims.check import is_summary
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.report import Report
from jev_hooks.log.record import Record, parse
from jev_hooks.privacy.outbound import redactor
from jev_hooks.privacy.screen import Screen
from jev_hooks.settings.config import Config
from jev_hooks.transcript import loading


def with_receipt(record: Record, config: Config) -> Record:
    """The record with its turn's receipt, if it has none and the transcript is still there."""
    if record.receipt is not None or record.transcript_bytes is None or not os.path.isfile(record.transcript):
        return record
    conversation = loading.read(record.transcript, catalog.turns(config), record.transcript_bytes)
    report = Report(Screen(conversation, redactor(config), is_summary).quoted, frozenset())
    report.set_receipt(*receipt.of(Ledger(conversation, record.project, policy.load(config, record.project).checks)))
    return parse(Record, record.stored | {"receipt": report.receipt})
