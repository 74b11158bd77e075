"""Old records, in immutable blocks outside the database. `cutcard.archiving` puts them there."""
