BEGIN TRANSACTION;
CREATE TABLE charges (
      id TEXT PRIMARY KEY, formatVersion INTEGER NOT NULL, account TEXT NOT NULL, day TEXT NOT NULL,
      model TEXT, nanoUsd INTEGER NOT NULL);
INSERT INTO "charges" VALUES('5e308349-6e7e-41ad-9967-e1d949df8b0d',1,'f03fbdc15f21d44ba76aafcc21bfde02','2026-12-29','openai/whisper-1',250000000);
INSERT INTO "charges" VALUES('a834db5ef1e63728b151296ca66b4431',1,'f03fbdc15f21d44ba76aafcc21bfde02','2026-12-29',NULL,0);
CREATE TABLE interruptions (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "interruptions" VALUES('459a733847e09f0d5d371a07e956a839/1-audio-0','{"formatVersion":1,"id":"459a733847e09f0d5d371a07e956a839/1-audio-0","count":1,"ttl":1801172466}');
CREATE TABLE jobs (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "jobs" VALUES('99efb638735dde34aea7a0b5809c36a6/1-audio-0','{"formatVersion":1,"messageId":"99efb638735dde34aea7a0b5809c36a6","jobId":"1-audio-0","ttl":1801172464,"state":"ended","attempts":[{"model":"openai/whisper-1","outcome":"ok","durationMs":124,"usage":{"audioSeconds":3},"costUsd":0.25}],"revision":"c005ca3d-0256-40f8-8f15-8d74e3ef1112","durationSeconds":3,"warnings":[],"reading":{"json":"{\"text\":\"See you at noon.\"}"},"memoKey":"reuse-9bec180a37869477a8cd0054f1e9b451","bytes":25107,"charge":{"id":"5e308349-6e7e-41ad-9967-e1d949df8b0d","account":"f03fbdc15f21d44ba76aafcc21bfde02","day":"2026-12-29","call":{"model":"openai/whisper-1","nanoUsd":250000000}}}');
INSERT INTO "jobs" VALUES('459a733847e09f0d5d371a07e956a839/1-audio-0','{"formatVersion":1,"revision":"45c1ea28-58c6-4f2f-bdbb-c199a1801a3c","ttl":1801172466,"messageId":"459a733847e09f0d5d371a07e956a839","jobId":"1-audio-0","state":"running","attempts":[],"lease":{"owner":"357d686e-653e-4379-9cd2-207dae5df5ee","until":"2026-12-29T21:42:07.628Z"}}');
CREATE TABLE memos (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "memos" VALUES('reuse-9bec180a37869477a8cd0054f1e9b451','{"formatVersion":1,"kind":"reuse","memoKey":"reuse-9bec180a37869477a8cd0054f1e9b451","model":"openai/whisper-1","reading":{"json":"{\"text\":\"See you at noon.\"}"},"durationSeconds":3,"warnings":[],"ttl":1801172464}');
CREATE TABLE messages (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "messages" VALUES('99efb638735dde34aea7a0b5809c36a6','{"formatVersion":1,"revision":"9ff0498d-ad73-4a77-b10d-5dff3ec9ea67","ttl":1801172464,"messageId":"99efb638735dde34aea7a0b5809c36a6","recent":"recent#13","tenantShard":"f03fbdc15f21d44ba76aafcc21bfde02#13","createdAt":"2026-12-29T21:41:04.207Z","input":{"uri":"mediabus://inbox/messages/http/ed90bdcf-543c-428a-8cf1-afecf5bc3c40.json","key":"messages/http/ed90bdcf-543c-428a-8cf1-afecf5bc3c40.json","versionId":"1"},"tenant":"acme","sessionKey":"telegram:42","state":"understood","run":1,"startedAt":"2026-12-29T21:41:04.207Z","content":{"json":"{\"caption\":\"Listen\",\"context\":{\"tenant\":\"acme\",\"sessionKey\":\"telegram:42\",\"metadata\":{}},\"attachments\":[{\"index\":0,\"origin\":\"path\",\"uri\":\"mediabus://inbox/attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/17c0eb74-c4ec-4047-a18a-1f2ed4ab4c41/voice.ogg\",\"location\":{\"uri\":\"mediabus://inbox/attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/17c0eb74-c4ec-4047-a18a-1f2ed4ab4c41/voice.ogg\",\"versionId\":\"1\"},\"contentType\":\"audio/ogg\",\"bytes\":25107,\"capability\":\"audio\"}],\"selected\":[0]}"},"openJobs":[],"jobCount":1,"owed":[],"statusLine":"📎 Media: audio ok (openai/whisper-1)","resultKey":"results/99efb638735dde34aea7a0b5809c36a6/30523f69c89fb0b1666e13296091fa07.json","tally":"counted"}');
INSERT INTO "messages" VALUES('459a733847e09f0d5d371a07e956a839','{"formatVersion":1,"revision":"cf8e05ad-ac7c-4b6b-9c9a-0e16d97b3d2a","ttl":1801172466,"due":"due#11","dueAt":"2026-12-29T21:41:52.563Z","messageId":"459a733847e09f0d5d371a07e956a839","recent":"recent#11","tenantShard":"f03fbdc15f21d44ba76aafcc21bfde02#11","createdAt":"2026-12-29T21:41:06.028Z","input":{"uri":"mediabus://inbox/messages/http/975ae0b8-e570-4ea5-9a4c-1c31934b8126.json","key":"messages/http/975ae0b8-e570-4ea5-9a4c-1c31934b8126.json","versionId":"1"},"tenant":"acme","state":"running","run":1,"startedAt":"2026-12-29T21:41:07.561Z","content":{"json":"{\"context\":{\"tenant\":\"acme\",\"metadata\":{}},\"options\":{\"audio\":{\"prompt\":\"always-hung\"}},\"attachments\":[{\"index\":0,\"origin\":\"path\",\"uri\":\"mediabus://inbox/attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/385801a9-86ff-4569-8285-a5c48fbc3229/voice.ogg\",\"location\":{\"uri\":\"mediabus://inbox/attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/385801a9-86ff-4569-8285-a5c48fbc3229/voice.ogg\",\"versionId\":\"1\"},\"contentType\":\"audio/ogg\",\"bytes\":25107,\"capability\":\"audio\"}],\"selected\":[0]}"},"jobGroups":[{"role":"attachment","kind":"audio","index":0,"jobIds":["1-audio-0"]}],"openJobs":["1-audio-0"],"jobCount":1,"owed":[]}');
CREATE TABLE objects (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "objects" VALUES('mediabus://inbox/attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/17c0eb74-c4ec-4047-a18a-1f2ed4ab4c41/voice.ogg','{"formatVersion":1,"uri":"mediabus://inbox/attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/17c0eb74-c4ec-4047-a18a-1f2ed4ab4c41/voice.ogg","bytes":25107,"writtenAt":1798580464200,"file":{"name":"51faf4e9-6174-45b7-a9f2-27ed2d5dddcd.bin","sha256":"cb43ce21d889c3e0111a6ffe9a0be0388e487c7f7f3471e314f8d4e1219bd3c4"}}');
INSERT INTO "objects" VALUES('mediabus://inbox/messages/http/ed90bdcf-543c-428a-8cf1-afecf5bc3c40.json','{"formatVersion":1,"uri":"mediabus://inbox/messages/http/ed90bdcf-543c-428a-8cf1-afecf5bc3c40.json","bytes":192,"writtenAt":1798580464206,"text":"{\"Body\":\"Listen\",\"SessionKey\":\"telegram:42\",\"MediaPaths\":[\"attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/17c0eb74-c4ec-4047-a18a-1f2ed4ab4c41/voice.ogg?versionId=1\"],\"Tenant\":\"acme\"}"}');
INSERT INTO "objects" VALUES('mediabus://results/results/99efb638735dde34aea7a0b5809c36a6/30523f69c89fb0b1666e13296091fa07.json','{"formatVersion":1,"uri":"mediabus://results/results/99efb638735dde34aea7a0b5809c36a6/30523f69c89fb0b1666e13296091fa07.json","bytes":1142,"writtenAt":1798580464546,"text":"{\"schemaVersion\":1,\"eventId\":\"e48dfece620a98c854a9221b2a03e1b8\",\"messageId\":\"99efb638735dde34aea7a0b5809c36a6\",\"run\":1,\"input\":{\"uri\":\"mediabus://inbox/messages/http/ed90bdcf-543c-428a-8cf1-afecf5bc3c40.json\",\"key\":\"messages/http/ed90bdcf-543c-428a-8cf1-afecf5bc3c40.json\",\"versionId\":\"1\"},\"context\":{\"tenant\":\"acme\",\"sessionKey\":\"telegram:42\",\"metadata\":{}},\"body\":\"[Audio]\\nUser text:\\nListen\\nTranscript:\\nSee you at noon.\",\"commandBody\":\"Listen\",\"transcript\":\"See you at noon.\",\"statusLine\":\"📎 Media: audio ok (openai/whisper-1)\",\"attachments\":[{\"index\":0,\"uri\":\"mediabus://inbox/attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/17c0eb74-c4ec-4047-a18a-1f2ed4ab4c41/voice.ogg\",\"contentType\":\"audio/ogg\",\"bytes\":25107,\"kind\":\"audio\",\"capability\":\"audio\",\"outcome\":\"ok\",\"text\":\"See you at noon.\",\"model\":\"openai/whisper-1\",\"durationSeconds\":3,\"attempts\":[{\"model\":\"openai/whisper-1\",\"outcome\":\"ok\",\"durationMs\":124,\"usage\":{\"audioSeconds\":3},\"costUsd\":0.25}]}],\"resultUri\":\"mediabus://results/results/99efb638735dde34aea7a0b5809c36a6/30523f69c89fb0b1666e13296091fa07.json\",\"expiresAt\":\"2027-01-28T21:41:04.000Z\",\"truncated\":false}"}');
INSERT INTO "objects" VALUES('mediabus://results/tracks/16ad806e63d809f4a149911cff234900/1/track-1.flac','{"formatVersion":1,"uri":"mediabus://results/tracks/16ad806e63d809f4a149911cff234900/1/track-1.flac","bytes":26801,"writtenAt":1798580465951,"contentType":"audio/flac","durationSeconds":3,"file":{"name":"2a665624-d93d-4ce2-a8e2-8ed37b85cb9a.bin","sha256":"8957015db935253e3fe7cce13ba1ddbdd3379cd55bd6b5821d5bd5daea5f563c"}}');
INSERT INTO "objects" VALUES('mediabus://inbox/attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/385801a9-86ff-4569-8285-a5c48fbc3229/voice.ogg','{"formatVersion":1,"uri":"mediabus://inbox/attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/385801a9-86ff-4569-8285-a5c48fbc3229/voice.ogg","bytes":25107,"writtenAt":1798580466011,"file":{"name":"77c4ac19-d3da-40d7-a7dc-b09089cf86ee.bin","sha256":"cb43ce21d889c3e0111a6ffe9a0be0388e487c7f7f3471e314f8d4e1219bd3c4"}}');
INSERT INTO "objects" VALUES('mediabus://inbox/messages/http/975ae0b8-e570-4ea5-9a4c-1c31934b8126.json','{"formatVersion":1,"uri":"mediabus://inbox/messages/http/975ae0b8-e570-4ea5-9a4c-1c31934b8126.json","bytes":194,"writtenAt":1798580466019,"text":"{\"Options\":{\"audio\":{\"prompt\":\"always-hung\"}},\"MediaPaths\":[\"attachments/http/forms/f03fbdc15f21d44ba76aafcc21bfde02/385801a9-86ff-4569-8285-a5c48fbc3229/voice.ogg?versionId=1\"],\"Tenant\":\"acme\"}"}');
CREATE TABLE sessions (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "sessions" VALUES('session#674c06cacfe4d92c06fa9a13a81e4339','{"formatVersion":1,"taskId":"session#674c06cacfe4d92c06fa9a13a81e4339","holder":"16ad806e63d809f4a149911cff234900","takenAt":"2026-12-29T21:41:04.656Z","ttl":1801172465,"revision":"df7bb3fa-af35-4be4-b91b-56871fa53d17"}');
CREATE TABLE tasks (
      id TEXT PRIMARY KEY, row TEXT NOT NULL, place TEXT AS (row->>'createdAt' || '_' || id));
INSERT INTO "tasks" VALUES('16ad806e63d809f4a149911cff234900','{"formatVersion":1,"revision":"9cb27e1d-5614-42ca-9d1f-3910a5631ef7","ttl":1801172465,"taskId":"16ad806e63d809f4a149911cff234900","state":"succeeded","model":"comfy/workflow","tracks":[{"uri":"mediabus://results/tracks/16ad806e63d809f4a149911cff234900/1/track-1.flac","filename":"track-1.flac","contentType":"audio/flac","bytes":26801,"durationSeconds":3}],"attempts":[{"model":"comfy/workflow","outcome":"ok","durationMs":1109}],"applied":{"mode":"generate","timeoutMs":360000},"warnings":[],"ignoredOverrides":[],"normalization":{},"context":{"tenant":"acme","sessionKey":"telegram:42","metadata":"{}"},"createdAt":"2026-12-29T21:41:04.656Z","expiresAt":"2027-01-28T21:41:04.656Z","tenant":"acme","sessionKey":"telegram:42","request":{"prompt":"Warm piano","images":[]},"candidates":[],"deadlineAt":"2026-12-29T22:32:04.656Z","owed":[],"deliveryRequests":[],"delivery":"pending","endedAt":"2026-12-29T21:41:05.954Z"}');
CREATE INDEX messages_state ON messages (row->>'state', place)
        WHERE row->>'state' IS NOT NULL;
CREATE INDEX messages_dueAt ON messages (row->>'dueAt', place)
        WHERE row->>'dueAt' IS NOT NULL;
CREATE INDEX messages_sessionKey ON messages (row->>'sessionKey', place)
        WHERE row->>'sessionKey' IS NOT NULL;
CREATE INDEX messages_tenantShard ON messages (row->>'tenantShard', place)
        WHERE row->>'tenantShard' IS NOT NULL;
CREATE INDEX messages_ttl ON messages (row->>'ttl', place)
        WHERE row->>'ttl' IS NOT NULL;
CREATE INDEX jobs_ttl ON jobs (row->>'ttl', place)
        WHERE row->>'ttl' IS NOT NULL;
CREATE INDEX interruptions_ttl ON interruptions (row->>'ttl', place)
        WHERE row->>'ttl' IS NOT NULL;
CREATE INDEX memos_ttl ON memos (row->>'ttl', place)
        WHERE row->>'ttl' IS NOT NULL;
CREATE INDEX tasks_state ON tasks (row->>'state', place)
        WHERE row->>'state' IS NOT NULL;
CREATE INDEX tasks_dueAt ON tasks (row->>'dueAt', place)
        WHERE row->>'dueAt' IS NOT NULL;
CREATE INDEX tasks_sessionKey ON tasks (row->>'sessionKey', place)
        WHERE row->>'sessionKey' IS NOT NULL;
CREATE INDEX tasks_tenant ON tasks (row->>'tenant', place)
        WHERE row->>'tenant' IS NOT NULL;
CREATE INDEX tasks_ttl ON tasks (row->>'ttl', place)
        WHERE row->>'ttl' IS NOT NULL;
CREATE INDEX sessions_ttl ON sessions (row->>'ttl', place)
        WHERE row->>'ttl' IS NOT NULL;
CREATE INDEX objects_writtenAt ON objects (row->>'writtenAt', place)
        WHERE row->>'writtenAt' IS NOT NULL;
CREATE INDEX charges_day ON charges (account, day, model, nanoUsd);
COMMIT;
PRAGMA user_version = 1;
