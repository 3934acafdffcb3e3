"""The formats of a collection's catalog. Migration N leads to format N, and never changes once it is released."""

MIGRATIONS = (
    """
    CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, because passages refer to it
        path TEXT NOT NULL UNIQUE,
        size INTEGER NOT NULL,
        changed INTEGER NOT NULL,
        inode TEXT NOT NULL,
        device TEXT NOT NULL,
        noticed REAL NOT NULL,
        state TEXT NOT NULL DEFAULT 'waiting',
        offline INTEGER NOT NULL DEFAULT 0,
        reason TEXT NOT NULL DEFAULT '',
        passages INTEGER NOT NULL DEFAULT 0,
        foreign_passages INTEGER NOT NULL DEFAULT 0,
        scans TEXT NOT NULL DEFAULT '[]',      -- what is still to be read by OCR
        title TEXT NOT NULL DEFAULT '',
        subjects TEXT NOT NULL DEFAULT ''
    );
    CREATE INDEX files_by_state ON files (state);
    CREATE TABLE gone (id INTEGER PRIMARY KEY);  -- files whose passages are still to be erased
    CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    -- Counts changes to the passages, so that finding nothing new to embed does not need the index.
    INSERT INTO notes VALUES ('generation', 0);
    CREATE TRIGGER count_changes AFTER UPDATE OF passages ON files BEGIN
        UPDATE notes SET value = value + 1 WHERE name = 'generation';
    END
    """,
    # A reason is now JSON: a message, or a string until the next scan has the file tried again. Empty files get their
    # message here, because trying them again would mean OCR of every photo.
    """
    UPDATE files SET reason = CASE reason
        WHEN 'empty: no text was found in it' THEN json_object('id', 'document.empty', 'text', reason)
        ELSE json_quote(reason) END
    WHERE reason != '';
    INSERT INTO notes VALUES ('old_reasons', 'yes')
    """,
    """
    ALTER TABLE files ADD touched INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE files ADD digest TEXT NOT NULL DEFAULT '';     -- of the content that was read
    ALTER TABLE files ADD revision INTEGER NOT NULL DEFAULT 0; -- counts changes to the content
    ALTER TABLE files ADD in_cloud INTEGER NOT NULL DEFAULT 0; -- offline, because only a placeholder is here
    ALTER TABLE files ADD outdated INTEGER NOT NULL DEFAULT 0; -- read by an older Deskhand
    CREATE INDEX files_offline ON files (path) WHERE offline;
    CREATE TABLE folders (path TEXT PRIMARY KEY, inode TEXT NOT NULL);
    DELETE FROM notes WHERE name = 'old_reasons'               -- every file is due to be read again
    """,
)
