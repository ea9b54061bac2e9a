BEGIN TRANSACTION;
CREATE TABLE keys (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "keys" VALUES('74eb7a1a652ab123','{"formatVersion":1,"id":"74eb7a1a652ab123","tenant":"acme","createdAt":"2026-12-29T21:41:04.090Z","sha256":"7f0e3980c44133e6a7d71084f14c300a3bf580ec5937cbfeef680b016ff9b85d"}');
CREATE TABLE secrets (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "secrets" VALUES('links','{"formatVersion":1,"id":"links","hex":"225974902b0077541ad349e4f6b5663f064ac79a31e0b86d0def844d58295c25"}');
COMMIT;
PRAGMA user_version = 1;
