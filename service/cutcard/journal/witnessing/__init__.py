"""The store log: one signed log that commits to the checkpoints of every table, for witnesses to cosign."""
