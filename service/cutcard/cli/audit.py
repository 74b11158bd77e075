"""`cutcard audit`: the commands that read the journal."""

import click

from cutcard.cli import audit_copies, audit_report, audit_rounds, audit_verify, reconcile


@click.group()
def command() -> None:
    """Verify, search, report on and back up the journal.

    These commands never write to the journal, and all but `copy` work while the service runs.

    \b
    Examples:
      cutcard audit verify --data /var/lib/cutcard --key studio.pub --checkpoint checkpoints.txt
      cutcard audit rounds --data /var/lib/cutcard --player web:4711
    """


command.add_command(audit_verify.verify)
command.add_command(audit_verify.replay)
command.add_command(audit_rounds.rounds)
command.add_command(audit_rounds.show)
command.add_command(audit_report.report)
command.add_command(audit_copies.export)
command.add_command(audit_copies.backup)
command.add_command(audit_copies.restore)
command.add_command(audit_copies.copy)
command.add_command(reconcile.command, "reconcile")
