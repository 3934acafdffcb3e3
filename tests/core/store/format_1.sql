-- deskhand.db as 0.1.0 wrote it.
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
CREATE VIRTUAL TABLE event_words USING fts5 (words, content = '');
REPLACE INTO settings VALUES ('instructions', '"Be brief."');
REPLACE INTO collections VALUES ('81bef86fec784cacaac38c7101429466', '{"id":"81bef86fec784cacaac38c7101429466","name":"租约","roots":[],"excluded":[],"options":{"embedder":null,"reranker":null,"rerank":true,"hyde":false,"chunk_context":false,"keywords_only":false},"storage":null,"multilingual":false,"cloud_allowed":false,"paused":false,"conversation":null}');
REPLACE INTO conversations VALUES ('5df513cd34c049928b0bcb56b869e808', 'What is the notice period?', 1798895373.1225376, '{"model":null,"collections":["default"],"instructions":""}', 1, NULL);
REPLACE INTO turns VALUES (1, '5df513cd34c049928b0bcb56b869e808', NULL);
REPLACE INTO events VALUES (1, 1, 'asked', 1798895373.1223717, '{"type":"asked","text":"What is the notice period?","attachments":[]}', X'32e6b6251b527d53c9db2b2d', X'62c453925719f7cf5aadfd9cb95b5911061d7c92cd87244726da432a4907bb89', X'daae45fd211f9bcc22289aa3aee0c75be678b319e14b50f0ea8b020d8375741c');
REPLACE INTO events VALUES (2, 1, 'retrieved', 1798895373.1232188, '{"type":"retrieved","passages":[{"number":1,"hit":{"path":"/documents/lease.pdf","page":2,"body":"Notice is three months.","score":0.9,"heading":"","place":"","boxes":[]}}],"coverage":"search","notes":""}', X'2a2cea693727911cb4ee734d', X'473d1d900b7b05fd29459eacc6cf7e4abb1ec1b6af70c3eaea86ec83c5ab5961', X'3395ca1bfebbad2672f842751b16c4490b3dd2aab433f8577496ff09be251934');
REPLACE INTO events VALUES (3, 1, 'noted', 1798895373.1232576, '{"type":"noted","text":"A note."}', X'd16a8f120b46c66d9a95a2a1', X'2b7a94f18eadb39bec6625391b759ed2cdede40a44a23a705489ca4feaac718d', X'33fc93d7a2a56ba68dfc0741129499378604237e86c01924c2bfa94077463bc1');
REPLACE INTO events VALUES (4, 1, 'compacted', 1798895373.123278, '{"type":"compacted","summary":"","through":null}', X'73be2364fa518ef86d1f061d', X'f0a5a50c6f74e6426bc7a7fee1b79027973f78f5e8a081a00b172f31efaabb36', X'8a7752e77087ee078a9f3666a7f4bd59b3f239f6cd2cd111fa2d7dddef2df542');
REPLACE INTO events VALUES (5, 1, 'answered', 1798895373.1232975, '{"type":"answered","text":"Three months [1]. 三个月。","model":{"id":"ollama:m","name":"m","provider":"Ollama","local":true},"reasoning":"Hm.","citations":[{"number":1,"hit":{"path":"/documents/lease.pdf","page":2,"body":"Notice is three months.","score":0.9,"heading":"","place":"","boxes":[]}}],"usage":{"prompt":9,"completion":3,"cached":1},"seconds":0.5,"masked":0}', X'aaeadeefb5fa4ec86401c490', X'ddea06be16dbc38c70ff58c48776885f24e486670e46d953e80ba4c57e993936', X'90d7b8435441d0e1a5253f10881ccfee6de9a9743a0e7a803c8f7027c410498a');
REPLACE INTO events VALUES (6, 1, 'ended', 1798895373.12335, '{"type":"ended","outcome":"done","problem":null}', X'cb1fbfa73fe7276c8084f4a1', X'61d6ced9b5c9e80de92c5ded6367aad5fdc64c692cb62c181d5573758790792a', X'98ffe8ab421cf97009a9cd5c3e193f4d41534cdb99b42063e2ba32a293fb29a3');
REPLACE INTO event_words_data VALUES (1, X'020b');
REPLACE INTO event_words_data VALUES (10, X'000000000102020002010101020101');
REPLACE INTO event_words_data VALUES (137438953473, X'000000320330697301020301066e6f746963650102050106706572696f64010206010374686501020401047768617401020204070b0b08');
REPLACE INTO event_words_data VALUES (274877906945, X'0000003502303105020401066d6f6e746873050203010574687265650502020103e4b8890502050301aa0502060103e69c8805020704060b0a0806');
REPLACE INTO event_words_idx VALUES (1, X'', 2);
REPLACE INTO event_words_idx VALUES (2, X'', 2);
REPLACE INTO event_words_docsize VALUES (1, X'05');
REPLACE INTO event_words_docsize VALUES (5, X'06');
PRAGMA user_version = 1;
