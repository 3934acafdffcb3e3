"""The schema of deskhand.db. A released migration is never edited: add the next one."""

MIGRATIONS = (
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE collections (id TEXT PRIMARY KEY, value TEXT NOT NULL);

    CREATE TABLE conversations (
        id TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        updated REAL NOT NULL,
        setup TEXT NOT NULL,
        head INTEGER,  -- the last turn of the branch in view
        deleted REAL   -- when it was deleted, for as long as that can be undone
    );
    CREATE INDEX conversations_by_time ON conversations (updated);

    CREATE TABLE turns (id INTEGER PRIMARY KEY, conversation TEXT NOT NULL, parent INTEGER REFERENCES turns);
    CREATE INDEX turns_by_parent ON turns (conversation, parent);

    CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        turn INTEGER NOT NULL REFERENCES turns,
        kind TEXT NOT NULL,
        time REAL NOT NULL,
        payload TEXT,          -- NULL once erased
        salt BLOB,             -- erased with the payload, so that the digest confirms no guess
        digest BLOB NOT NULL,  -- of salt and payload
        chain BLOB NOT NULL    -- of the previous chain value and this row
    );
    CREATE INDEX events_by_turn ON events (turn);

    CREATE VIRTUAL TABLE event_words USING fts5 (words, content = '')
    """,
    """
    CREATE INDEX events_by_kind ON events (kind);
    -- The calls that wait for the user or may be having their effect. Derived from the events.
    CREATE TABLE open_calls (id TEXT PRIMARY KEY, turn INTEGER NOT NULL REFERENCES turns);
    CREATE TABLE items (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key));
    CREATE TABLE requests (
        conversation TEXT NOT NULL,
        key TEXT NOT NULL,     -- a digest of parent and value
        parent TEXT NOT NULL,  -- the key of the message before
        value TEXT NOT NULL,
        PRIMARY KEY (conversation, key)
    );
    CREATE TABLE usage (
        day TEXT NOT NULL,
        model TEXT NOT NULL,
        requests INTEGER NOT NULL,
        prompt INTEGER NOT NULL,
        completion INTEGER NOT NULL,
        cached INTEGER NOT NULL,
        PRIMARY KEY (day, model)
    )
    """,
    # Events may now hold messages with ids, which a Deskhand that knows only format 2 cannot decode.
    "SELECT 1",
    """
    ALTER TABLE usage ADD COLUMN dollars REAL NOT NULL DEFAULT 0;  -- the cost at the listed prices
    ALTER TABLE usage ADD COLUMN last_used REAL NOT NULL DEFAULT 0;
    -- Prices and caps were typed in any currency, so they cannot be taken for dollars.
    INSERT INTO settings SELECT 'currency', 'null' FROM settings
    WHERE (name = 'prices' AND value != '{}') OR (name = 'monthly_cap' AND CAST(value AS REAL) > 0) LIMIT 1
    """,
)
