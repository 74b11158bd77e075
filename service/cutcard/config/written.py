"""The config as it is written, setting by setting, for the digests that a start journals."""

import json
from collections.abc import Iterable, Mapping

from cutcard.config.table import TableConfig

# A table's records may go to an outsider, who must not learn the other operators' names from them.
_WHOLE = ("operators",)


def written(values: Mapping[str, object], tables: Iterable[TableConfig]) -> dict[str, bytes]:
    """Comments and spacing are no part of it. It may hold a password, so it is never stored or shown."""
    settings: dict[str, object] = {}
    for key, value in values.items():
        if isinstance(value, Mapping) and key not in _WHOLE:
            settings |= {f"{key}.{str(inner).strip().lower()}": each for inner, each in value.items()}
        else:
            settings[key] = value
    found = {name: json.dumps(value, default=str).encode() for name, value in settings.items()}
    for table in tables:
        # A card table says which card each code is, so it decides rounds as surely as a rule does.
        found[f"tables.{table.id}"] += table.reader.card_table_digest
    return found
