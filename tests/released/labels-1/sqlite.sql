BEGIN TRANSACTION;
CREATE TABLE labels (
    run TEXT PRIMARY KEY, step INTEGER, text TEXT NOT NULL, file TEXT NOT NULL
);
INSERT INTO "labels" VALUES('1c8cd0feeb198466-1',3,'wrong tool','/home/student/labels-1/log.jsonl');
INSERT INTO "labels" VALUES('711df09897584e13-1',3,'误读','/home/student/run-1/react.json');
COMMIT;
