"""`cutcard audit`: the commands that read the journal."""

import click

from cutcard.cli.audit import (
    archive,
    consistency,
    copies,
    reconcile,
    report,
    rounds,
    software,
    statement,
    verify,
)


@click.group()
def command() -> None:
    """Verify, search, report on, archive and back up the journal.

    Only `archive` writes to the journal, and all but `copy` and `salvage` work while the service runs.

    \b
    Examples:
      cutcard audit verify --data /var/lib/cutcard --key studio.pub --checkpoint checkpoints.txt
      cutcard audit rounds --data /var/lib/cutcard --player web:4711
    """


command.add_command(verify.verify)
command.add_command(verify.replay)
command.add_command(consistency.consistency)
command.add_command(rounds.rounds)
command.add_command(rounds.show)
command.add_command(report.report)
command.add_command(software.software)
command.add_command(copies.export)
command.add_command(statement.statement)
command.add_command(archive.archive)
command.add_command(copies.back_up)
command.add_command(copies.restore)
command.add_command(copies.salvage)
command.add_command(copies.copy)
command.add_command(reconcile.command, "reconcile")
