"""The `cutcard` schema in PostgreSQL: what it has beyond the shared tables."""

from cutcard.journal.sql import schema

_LEASES = """
CREATE TABLE members (
    incarnation TEXT COLLATE "C" PRIMARY KEY,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    leaving BOOLEAN NOT NULL,
    tables TEXT NOT NULL,
    tables_digest TEXT NOT NULL,
    ttl INTERVAL NOT NULL,
    expires TIMESTAMPTZ NOT NULL
);
-- A row is never deleted, so that a table's epoch only rises. `holder` is null while the table is free.
CREATE TABLE leases (tbl TEXT COLLATE "C" PRIMARY KEY, holder TEXT COLLATE "C", epoch BIGINT NOT NULL)
"""

# Returns a letter for each batch: n (new, and now stored), s (stored before) or f (fenced).
_APPEND = """
CREATE OR REPLACE FUNCTION append(batches JSON, fresh JSON, changes JSON) RETURNS TEXT LANGUAGE plpgsql AS $$
DECLARE
    -- Bytes, since finding the nth character of a text takes n steps.
    verdicts BYTEA;
    new RECORD;
BEGIN
    -- A takeover either waits for this commit, and so finds these records, or came first and shows below.
    -- An earlier try of this same call is waited for in the same way. Locks are always taken in name order.
    PERFORM (SELECT 1 FROM leases WHERE tbl = b.tbl FOR NO KEY UPDATE)
    FROM (SELECT tbl FROM json_to_recordset(batches) AS x(tbl TEXT) ORDER BY tbl COLLATE "C") b;

    SELECT coalesce(string_agg(CASE
        WHEN (SELECT epoch FROM leases WHERE tbl = b.tbl AND holder IS NOT NULL) = b.epoch
            AND coalesce((SELECT max(sequence) FROM records WHERE tbl = b.tbl), 0) = b.first - 1 THEN 'n'
        WHEN (SELECT leaf FROM records WHERE tbl = b.tbl AND sequence = b.last) = decode(b.leaf, 'base64')
            THEN 's'
        ELSE 'f' END, '' ORDER BY b.batch), '')::BYTEA
    INTO verdicts
    FROM json_to_recordset(batches)
        AS b(batch INT, tbl TEXT, epoch BIGINT, first BIGINT, last BIGINT, leaf TEXT);

    INSERT INTO records (tbl, sequence, time_ms, record, leaf, peak, has_snapshot, checkpoint)
    SELECT r.tbl, r.sequence, r.time_ms, decode(r.record, 'base64'), decode(r.leaf, 'base64'),
        decode(r.peak, 'base64'), r.has_snapshot, r.checkpoint
    FROM json_to_recordset(fresh) AS r(batch INT, tbl TEXT, sequence BIGINT, time_ms BIGINT, record TEXT,
        leaf TEXT, peak TEXT, has_snapshot BIGINT, checkpoint TEXT)
    WHERE substr(verdicts, r.batch, 1) = 'n';

    -- A change of no batch is a delivery, which is a fact whoever holds the table.
    FOR new IN
        SELECT c.kind, c.tbl, c.sequence, c.time_ms, c.name, c.detail, c.number,
            decode(c.data, 'base64') AS data
        FROM json_to_recordset(changes) AS c(batch INT, kind TEXT, tbl TEXT, sequence BIGINT, time_ms BIGINT,
            name TEXT, detail TEXT, number BIGINT, data TEXT)
        WHERE c.batch IS NULL OR substr(verdicts, c.batch, 1) = 'n'
    LOOP
        CASE new.kind {changes} END CASE;
    END LOOP;
    RETURN encode(verdicts, 'escape');
END $$
""".format(changes=" ".join(f"WHEN '{kind}' THEN {statement};" for kind, statement in schema.CHANGES.items()))

# Returns false if the member is not known, and `new_tables` was left out.
_BEAT = """
CREATE OR REPLACE FUNCTION beat(
    who TEXT, new_name TEXT, new_address TEXT, new_leaving BOOLEAN, new_tables TEXT, ttl_ms BIGINT
) RETURNS BOOLEAN LANGUAGE plpgsql AS $$
DECLARE
    span INTERVAL := ttl_ms * INTERVAL '1 millisecond';
    digest TEXT := encode(sha256(convert_to(new_tables, 'UTF8')), 'hex');
    was members;
BEGIN
    SELECT * INTO was FROM members WHERE incarnation = who FOR UPDATE;
    IF NOT FOUND THEN
        IF new_tables IS NULL THEN
            RETURN false;
        END IF;
        DELETE FROM members WHERE incarnation IN (
            SELECT incarnation FROM members WHERE expires < now() - INTERVAL '1 day' FOR UPDATE SKIP LOCKED);
        INSERT INTO members VALUES (who, new_name, new_address, new_leaving, new_tables, digest,
            span, clock_timestamp() + span);
        RETURN true;
    END IF;
    -- If this member has lapsed, it may be the database that was away. Those alive at its last beat
    -- get time to come back too, or else the first to reconnect would take every table.
    IF was.expires < clock_timestamp() THEN
        UPDATE members SET expires = clock_timestamp() + ttl WHERE incarnation IN (
            SELECT incarnation FROM members
            WHERE incarnation <> who AND expires BETWEEN was.expires - was.ttl AND clock_timestamp()
            FOR UPDATE SKIP LOCKED);
    END IF;
    UPDATE members SET name = new_name, address = new_address, leaving = new_leaving,
        tables = coalesce(new_tables, tables), tables_digest = coalesce(digest, tables_digest),
        ttl = span, expires = clock_timestamp() + span
    WHERE incarnation = who;
    RETURN true;
END $$
"""

# Returns false, and takes nothing, unless the member is alive.
_ACQUIRE = """
CREATE OR REPLACE FUNCTION acquire(who TEXT, wanted JSON) RETURNS BOOLEAN LANGUAGE plpgsql AS $$
DECLARE
    one TEXT;
BEGIN
    IF NOT EXISTS (SELECT FROM members WHERE incarnation = who AND expires > clock_timestamp()) THEN
        RETURN false;
    END IF;
    FOR one IN SELECT value FROM json_array_elements_text(wanted) ORDER BY value COLLATE "C" LOOP
        -- The row is locked first, so that the holder's heartbeat is looked at after any wait, not before it.
        INSERT INTO leases VALUES (one, NULL, 0) ON CONFLICT DO NOTHING;
        PERFORM FROM leases WHERE tbl = one FOR NO KEY UPDATE;
        UPDATE leases SET holder = who, epoch = epoch + 1 WHERE tbl = one AND NOT EXISTS (
            SELECT FROM members
            WHERE incarnation = holder AND incarnation <> who AND expires > clock_timestamp());
    END LOOP;
    RETURN true;
END $$
"""


# What format 1 has beside the shared tables.
ONLY_IN_POSTGRES = (
    "CREATE TABLE format (version BIGINT NOT NULL)",
    "INSERT INTO format VALUES (1)",
    "CREATE UNIQUE INDEX store_is_one_row ON store ((true))",
    _LEASES,
)
# Every migration replaces them. Nodes of the release before go on calling them, with the arguments they know.
FUNCTIONS = (_APPEND, _BEAT, _ACQUIRE)
