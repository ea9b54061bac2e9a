BEGIN TRANSACTION;
CREATE TABLE keys (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "keys" VALUES('40ac34984c3fa116','{"formatVersion":1,"id":"40ac34984c3fa116","tenant":"acme","createdAt":"2027-01-04T06:05:20.967Z","sha256":"c00098066907b8bf8128fed9c47a055c471fce3ca982791f6c4c0435fda291dd"}');
INSERT INTO "keys" VALUES('953268e4efbd3030','{"formatVersion":1,"id":"953268e4efbd3030","tenant":"acme","scopes":["send","read"],"expires":"2099-12-31","createdAt":"2027-01-04T06:05:43.926Z","sha256":"6405893e433445d6618f1f61a440c79f710de3c5aa4347941e62293c09e22e3c"}');
CREATE TABLE secrets (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "secrets" VALUES('links','{"formatVersion":1,"id":"links","hex":"bc491ab5a87bbb543632f57278a3a1f85a060ad465b050d9335f5972185f5c8e"}');
COMMIT;
PRAGMA user_version = 2;
