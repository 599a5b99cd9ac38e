BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE entries (
	node_id VARCHAR(32) NOT NULL, 
	position INTEGER NOT NULL, 
	at DOUBLE, 
	entry TEXT, 
	reply TEXT, 
	PRIMARY KEY (node_id, position), 
	FOREIGN KEY(node_id) REFERENCES nodes (id) ON DELETE CASCADE
);
INSERT INTO "entries" VALUES('1c663d6f318244feac9b3941af028d27',0,1.79860399474972939485e+09,'{"kind": "reply", "scope": "main", "position": 1, "fields": {}, "fingerprint": "74c6886578bd926efef7", "reply": "1"}','{"id": "1", "calls": [{"tool": "refund", "args": {"order": 7, "amount": 40}, "id": "call_1_1"}], "source": "scripted", "request": {"last_message": "9fe0255f63f45bc3", "settings": "2f881869480c126b"}}');
INSERT INTO "entries" VALUES('1c663d6f318244feac9b3941af028d27',1,1.79860399474973678586e+09,'{"kind": "action", "scope": "main/5.1", "position": 1, "fields": {"id": "5.1-1", "tool": "refund", "args": {"order": 7, "amount": 40}}, "fingerprint": "f24c3d67d6ad2bdad8c1", "reply": "1"}','null');
INSERT INTO "entries" VALUES('1c663d6f318244feac9b3941af028d27',2,1.7986039947536065579e+09,'{"kind": "approval", "scope": "main/5.1", "position": 1, "fields": {"id": "5.1-1", "tool": "refund", "args": {"order": 7, "amount": 40}, "reason": "refund needs a person''s approval."}, "fingerprint": "f24c3d67d6ad2bdad8c1"}','null');
CREATE TABLE events (
	session_id VARCHAR(32) NOT NULL, 
	number INTEGER NOT NULL, 
	node_id VARCHAR(32), 
	event TEXT, 
	PRIMARY KEY (session_id, number), 
	FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES('cb1cca63c16c4660b9bd217b94aa6f2f',1,'1c663d6f318244feac9b3941af028d27','{"kind": "status", "status": "running", "stop_reason": null}');
INSERT INTO "events" VALUES('cb1cca63c16c4660b9bd217b94aa6f2f',2,'1c663d6f318244feac9b3941af028d27','{"seq": 1, "kind": "action", "scope": "main/5.1", "id": "5.1-1", "tool": "refund", "args": {"order": 7, "amount": 40}, "source": "scripted", "model": ""}');
INSERT INTO "events" VALUES('cb1cca63c16c4660b9bd217b94aa6f2f',3,'1c663d6f318244feac9b3941af028d27','{"seq": 2, "kind": "approval", "scope": "main/5.1", "id": "5.1-1", "tool": "refund", "args": {"order": 7, "amount": 40}, "reason": "refund needs a person''s approval."}');
INSERT INTO "events" VALUES('cb1cca63c16c4660b9bd217b94aa6f2f',4,'1c663d6f318244feac9b3941af028d27','{"kind": "status", "status": "waiting", "stop_reason": null}');
CREATE TABLE memories (
	user VARCHAR(100) NOT NULL, 
	id VARCHAR(16) NOT NULL, 
	text TEXT, 
	created_at DOUBLE, 
	PRIMARY KEY (user, id)
);
INSERT INTO "memories" VALUES('mia','f6f397fc','"Mia lives in Leeds."',1.79860399455664563177e+09);
INSERT INTO "memories" VALUES('mia','800b9a2f','"\u5bb6\u91cc\u517b\u4e86\u4e00\u53ea\u732b\uff0c\u540d\u53eb\u6c64\u5706\u3002"',1.79860399455990409853e+09);
CREATE TABLE nodes (
	id VARCHAR(32) NOT NULL, 
	session_id VARCHAR(32) NOT NULL, 
	parent_id VARCHAR(32), 
	role VARCHAR(16), 
	status VARCHAR(16), 
	owner VARCHAR(32), 
	number INTEGER, 
	depth INTEGER, 
	content TEXT, 
	stop_reason TEXT, 
	recipe TEXT, 
	state TEXT, 
	created_at DOUBLE, 
	lease_ends DOUBLE, 
	PRIMARY KEY (id), 
	FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
INSERT INTO "nodes" VALUES('88ce010739d24c6eb2f77c294be0ef59','cb1cca63c16c4660b9bd217b94aa6f2f',NULL,'user','done',NULL,1,0,'"Refund order 7."',NULL,NULL,NULL,1.79860399465913891789e+09,NULL);
INSERT INTO "nodes" VALUES('1c663d6f318244feac9b3941af028d27','cb1cca63c16c4660b9bd217b94aa6f2f','88ce010739d24c6eb2f77c294be0ef59','assistant','waiting',NULL,2,1,'null','null','{"head": {"format": "agentkit-run", "version": 1, "pattern": "hitl", "task": "", "options": {}, "unsaved_options": [], "tools": [{"name": "look_up_order", "builtin": "look_up_order"}, {"name": "refund", "builtin": "refund"}], "model": "", "state": {}, "log": [], "replies": {}, "messages": {}, "settings": {}}, "max_turns": null, "remember": null}','{}',1.79860399466437697411e+09,1.79860400466386890407e+09);
CREATE TABLE parts (
	session_id VARCHAR(32) NOT NULL, 
	"key" VARCHAR(32) NOT NULL, 
	value TEXT, 
	PRIMARY KEY (session_id, "key"), 
	FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
INSERT INTO "parts" VALUES('cb1cca63c16c4660b9bd217b94aa6f2f','4f31df3564a0628d','{"after": "", "message": {"role": "system", "content": "You are a function-calling assistant. You know no facts or prices yourself: call a function for each one, and for each sum, whatever language the user writes in. A question may need several calls, one after another. After each result, check whether it states the very thing that was asked. If not, call a function again. Answer briefly, in the user''s language, and only with what the results state."}}');
INSERT INTO "parts" VALUES('cb1cca63c16c4660b9bd217b94aa6f2f','9fe0255f63f45bc3','{"after": "4f31df3564a0628d", "message": {"role": "user", "content": "Refund order 7."}}');
INSERT INTO "parts" VALUES('cb1cca63c16c4660b9bd217b94aa6f2f','2f881869480c126b','{"tools": [{"name": "look_up_order", "description": "Show what an order was, what was paid, and who bought it.", "parameters": {"additionalProperties": false, "properties": {"order": {"type": "integer"}}, "required": ["order"], "type": "object"}}, {"name": "refund", "description": "Pay an amount of crowns back to the customer.", "parameters": {"additionalProperties": false, "properties": {"order": {"type": "integer"}, "amount": {"type": "integer"}}, "required": ["order", "amount"], "type": "object"}}], "stop": [], "schema": null, "actions": null, "purpose": ""}');
CREATE TABLE sessions (
	id VARCHAR(32) NOT NULL, 
	title TEXT, 
	created_at DOUBLE, 
	node_count INTEGER, 
	event_count INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "sessions" VALUES('cb1cca63c16c4660b9bd217b94aa6f2f','"Refund"',1.79860399456094431874e+09,2,4);
CREATE TABLE tools (
	name VARCHAR(128) NOT NULL, 
	definition TEXT, 
	PRIMARY KEY (name)
);
CREATE INDEX ix_sessions_created_at ON sessions (created_at);
CREATE INDEX ix_nodes_status ON nodes (status);
CREATE INDEX ix_nodes_session_id ON nodes (session_id);
CREATE INDEX ix_nodes_parent_id ON nodes (parent_id);
CREATE INDEX ix_events_node_id ON events (node_id);
COMMIT;
