BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE entries (
	node_id VARCHAR(32) NOT NULL, 
	position INTEGER NOT NULL, 
	at DOUBLE, 
	entry TEXT, 
	reply TEXT, 
	PRIMARY KEY (node_id, position), 
	FOREIGN KEY(node_id) REFERENCES nodes (id) ON DELETE CASCADE
);
INSERT INTO "entries" VALUES('0d2abc84108749598e7f57bfc3d7e6c0',0,1.79821266210180950168e+09,'{"kind": "reply", "scope": "main", "position": 1, "fields": {}, "fingerprint": "5cebc9ec4a5054e6168c", "reply": "1"}','{"id": "1", "calls": [{"tool": "look_up_order", "args": {"order": 7}, "id": "call_1_1"}], "source": "scripted", "request": {"last_message": "2b2f74de2f4cc1da", "settings": "2f881869480c126b"}}');
INSERT INTO "entries" VALUES('0d2abc84108749598e7f57bfc3d7e6c0',1,1.79821266210181689255e+09,'{"kind": "action", "scope": "main/5.1", "position": 1, "fields": {"id": "5.1-1", "tool": "look_up_order", "args": {"order": 7}}, "fingerprint": "346b29aaf7f60fb6d1c5", "reply": "1"}','null');
INSERT INTO "entries" VALUES('0d2abc84108749598e7f57bfc3d7e6c0',2,1.79821266210816121098e+09,'{"kind": "started", "scope": "main/5.1", "position": 1, "fields": {"id": "5.1-1", "tool": "look_up_order", "args": {"order": 7}}, "fingerprint": "346b29aaf7f60fb6d1c5"}','null');
INSERT INTO "entries" VALUES('0d2abc84108749598e7f57bfc3d7e6c0',3,1.79821266212065863608e+09,'{"kind": "observation", "scope": "main/5.1", "position": 1, "fields": {"id": "5.1-1", "tool": "look_up_order", "text": "Order 7 was a teapot. mia@example.com paid 40 crowns.", "error": false, "seconds": 0.004, "outcome_unknown": false, "changes": [], "by": "tool"}, "fingerprint": "346b29aaf7f60fb6d1c5"}','null');
INSERT INTO "entries" VALUES('0d2abc84108749598e7f57bfc3d7e6c0',4,1.79821266212534499164e+09,'{"kind": "reply", "scope": "main", "position": 6, "fields": {}, "fingerprint": "2efff4c17c702d6f14ce", "reply": "2"}','{"text": "A teapot.", "id": "6", "source": "scripted", "request": {"last_message": "f9efabfc0dbe97ee", "settings": "2f881869480c126b"}}');
INSERT INTO "entries" VALUES('0d2abc84108749598e7f57bfc3d7e6c0',5,1.79821266212535166737e+09,'{"kind": "answer", "scope": "main", "position": 9, "fields": {"text": "A teapot.", "stop_reason": "finished"}, "fingerprint": "answer", "reply": "2"}','null');
INSERT INTO "entries" VALUES('d6ab58f749bd4cbd88eed8a2bd88e8c4',0,1.79821266216098213193e+09,'{"kind": "reply", "scope": "main", "position": 1, "fields": {}, "fingerprint": "9632844ffd43b0246a2f", "reply": "1"}','{"text": "You are welcome.", "id": "1", "source": "scripted", "request": {"last_message": "b785fc8da5f96b8b", "settings": "9331db41e24f00ec"}}');
INSERT INTO "entries" VALUES('d6ab58f749bd4cbd88eed8a2bd88e8c4',1,1.79821266216101527217e+09,'{"kind": "answer", "scope": "main", "position": 2, "fields": {"text": "You are welcome.", "stop_reason": "finished"}, "fingerprint": "answer", "reply": "1"}','null');
INSERT INTO "entries" VALUES('7b902605fbc548a0a64c8c64092745f3',0,1.79821266217067313197e+09,'{"kind": "reply", "scope": "main", "position": 1, "fields": {}, "fingerprint": "ba4bf11050c40b1dfed1", "reply": "1"}','{"id": "1", "calls": [{"tool": "refund", "args": {"order": 7, "amount": 40}, "id": "call_1_1"}], "source": "scripted", "request": {"last_message": "41580963d0949327", "settings": "2f881869480c126b"}}');
INSERT INTO "entries" VALUES('7b902605fbc548a0a64c8c64092745f3',1,1.79821266217067837712e+09,'{"kind": "action", "scope": "main/5.1", "position": 1, "fields": {"id": "5.1-1", "tool": "refund", "args": {"order": 7, "amount": 40}}, "fingerprint": "f24c3d67d6ad2bdad8c1", "reply": "1"}','null');
INSERT INTO "entries" VALUES('7b902605fbc548a0a64c8c64092745f3',2,1.79821266217276048656e+09,'{"kind": "approval", "scope": "main/5.1", "position": 1, "fields": {"id": "5.1-1", "tool": "refund", "args": {"order": 7, "amount": 40}, "reason": "refund needs a person''s approval."}, "fingerprint": "f24c3d67d6ad2bdad8c1"}','null');
CREATE TABLE events (
	session_id VARCHAR(32) NOT NULL, 
	number INTEGER NOT NULL, 
	node_id VARCHAR(32), 
	event TEXT, 
	PRIMARY KEY (session_id, number), 
	FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',1,'0d2abc84108749598e7f57bfc3d7e6c0','{"kind": "status", "status": "running", "stop_reason": null}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',2,'0d2abc84108749598e7f57bfc3d7e6c0','{"seq": 1, "kind": "action", "scope": "main/5.1", "id": "5.1-1", "tool": "look_up_order", "args": {"order": 7}, "source": "scripted", "model": ""}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',3,'0d2abc84108749598e7f57bfc3d7e6c0','{"seq": 2, "kind": "observation", "scope": "main/5.1", "id": "5.1-1", "tool": "look_up_order", "text": "Order 7 was a teapot. mia@example.com paid 40 crowns.", "error": false, "seconds": 0.004, "outcome_unknown": false, "changes": [], "by": "tool"}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',4,'0d2abc84108749598e7f57bfc3d7e6c0','{"seq": 3, "kind": "answer", "scope": "main", "text": "A teapot.", "stop_reason": "finished", "source": "scripted", "model": ""}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',5,'0d2abc84108749598e7f57bfc3d7e6c0','{"kind": "status", "status": "done", "stop_reason": "finished"}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',6,'d6ab58f749bd4cbd88eed8a2bd88e8c4','{"kind": "status", "status": "running", "stop_reason": null}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',7,'d6ab58f749bd4cbd88eed8a2bd88e8c4','{"seq": 1, "kind": "answer", "scope": "main", "text": "You are welcome.", "stop_reason": "finished", "source": "scripted", "model": ""}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',8,'d6ab58f749bd4cbd88eed8a2bd88e8c4','{"kind": "status", "status": "done", "stop_reason": "finished"}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',9,'7b902605fbc548a0a64c8c64092745f3','{"kind": "status", "status": "running", "stop_reason": null}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',10,'7b902605fbc548a0a64c8c64092745f3','{"seq": 1, "kind": "action", "scope": "main/5.1", "id": "5.1-1", "tool": "refund", "args": {"order": 7, "amount": 40}, "source": "scripted", "model": ""}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',11,'7b902605fbc548a0a64c8c64092745f3','{"seq": 2, "kind": "approval", "scope": "main/5.1", "id": "5.1-1", "tool": "refund", "args": {"order": 7, "amount": 40}, "reason": "refund needs a person''s approval."}');
INSERT INTO "events" VALUES('708c9842185a4d56b3800e5b8dd075b5',12,'7b902605fbc548a0a64c8c64092745f3','{"kind": "status", "status": "waiting", "stop_reason": null}');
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
INSERT INTO "nodes" VALUES('598eb118ae944ceb8d4c9605514d3a34','708c9842185a4d56b3800e5b8dd075b5',NULL,'user','done',NULL,1,0,'"What was order 7?"',NULL,NULL,NULL,1.79821266208224725727e+09,NULL);
INSERT INTO "nodes" VALUES('0d2abc84108749598e7f57bfc3d7e6c0','708c9842185a4d56b3800e5b8dd075b5','598eb118ae944ceb8d4c9605514d3a34','assistant','done',NULL,2,1,'"A teapot."','"finished"','{"head": {"format": "agentkit-run", "version": 1, "pattern": "hitl", "task": "", "options": {}, "unsaved_options": [], "tools": [{"name": "look_up_order", "builtin": "look_up_order"}, {"name": "refund", "builtin": "refund"}], "model": "", "state": {}, "log": [], "replies": {}, "messages": {}, "settings": {}}, "max_turns": null, "remember": null}','{}',1.79821266208734416962e+09,1.79821267208692741395e+09);
INSERT INTO "nodes" VALUES('26cad9c060464fbf968f781c75ddc6c8','708c9842185a4d56b3800e5b8dd075b5','0d2abc84108749598e7f57bfc3d7e6c0','user','done',NULL,3,2,'"Thanks."',NULL,NULL,NULL,1.79821266214106917379e+09,NULL);
INSERT INTO "nodes" VALUES('d6ab58f749bd4cbd88eed8a2bd88e8c4','708c9842185a4d56b3800e5b8dd075b5','26cad9c060464fbf968f781c75ddc6c8','assistant','done',NULL,4,3,'"You are welcome."','"finished"','{"head": {"format": "agentkit-run", "version": 1, "pattern": "no_tools", "task": "", "options": {}, "unsaved_options": [], "tools": [], "model": "", "state": {}, "log": [], "replies": {}, "messages": {}, "settings": {}}, "max_turns": null, "remember": null}','{}',1.79821266214909839626e+09,1.79821267214867734911e+09);
INSERT INTO "nodes" VALUES('09a37e617f254bf09cfc414616d46e08','708c9842185a4d56b3800e5b8dd075b5','0d2abc84108749598e7f57bfc3d7e6c0','user','done',NULL,5,2,'"Refund it."',NULL,NULL,NULL,1.79821266216479825976e+09,NULL);
INSERT INTO "nodes" VALUES('7b902605fbc548a0a64c8c64092745f3','708c9842185a4d56b3800e5b8dd075b5','09a37e617f254bf09cfc414616d46e08','assistant','waiting',NULL,6,3,'null','null','{"head": {"format": "agentkit-run", "version": 1, "pattern": "hitl", "task": "", "options": {}, "unsaved_options": [], "tools": [{"name": "look_up_order", "builtin": "look_up_order"}, {"name": "refund", "builtin": "refund"}], "model": "", "state": {}, "log": [], "replies": {}, "messages": {}, "settings": {}}, "max_turns": null, "remember": null}','{}',1.79821266216775703427e+09,1.79821267216745400425e+09);
CREATE TABLE parts (
	session_id VARCHAR(32) NOT NULL, 
	"key" VARCHAR(32) NOT NULL, 
	value TEXT, 
	PRIMARY KEY (session_id, "key"), 
	FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','2f881869480c126b','{"tools": [{"name": "look_up_order", "description": "Show what an order was, what was paid, and who bought it.", "parameters": {"additionalProperties": false, "properties": {"order": {"type": "integer"}}, "required": ["order"], "type": "object"}}, {"name": "refund", "description": "Pay an amount of crowns back to the customer.", "parameters": {"additionalProperties": false, "properties": {"order": {"type": "integer"}, "amount": {"type": "integer"}}, "required": ["order", "amount"], "type": "object"}}], "stop": [], "schema": null, "actions": null, "purpose": ""}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','2b2f74de2f4cc1da','{"after": "a81d3c51d90c69a1", "message": {"role": "user", "content": "What was order 7?"}}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','a81d3c51d90c69a1','{"after": "", "message": {"role": "system", "content": "Solve the task, using the tools where they help. Answer in the language of the task."}}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','f9efabfc0dbe97ee','{"after": "b17a33da189e5218", "message": {"role": "tool", "tool_call_id": "call_1_1", "content": "Order 7 was a teapot. mia@example.com paid 40 crowns."}}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','b17a33da189e5218','{"after": "2b2f74de2f4cc1da", "message": {"role": "assistant", "content": "", "tool_calls": [{"id": "call_1_1", "type": "function", "function": {"name": "look_up_order", "arguments": "{\"order\": 7}"}}]}}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','b785fc8da5f96b8b','{"after": "a37a270fc1fc9f84", "message": {"role": "user", "content": "Thanks."}}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','584d689abcf0947a','{"after": "", "message": {"role": "system", "content": "Solve the task, and end with the answer. Answer in the language of the task."}}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','878eef2d7728d8c6','{"after": "584d689abcf0947a", "message": {"role": "user", "content": "What was order 7?"}}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','a37a270fc1fc9f84','{"after": "878eef2d7728d8c6", "message": {"role": "assistant", "content": "A teapot."}}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','9331db41e24f00ec','{"tools": [], "stop": [], "schema": null, "actions": null, "purpose": ""}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','e244bec65db1bc14','{"after": "2b2f74de2f4cc1da", "message": {"role": "assistant", "content": "A teapot."}}');
INSERT INTO "parts" VALUES('708c9842185a4d56b3800e5b8dd075b5','41580963d0949327','{"after": "e244bec65db1bc14", "message": {"role": "user", "content": "Refund it."}}');
CREATE TABLE sessions (
	id VARCHAR(32) NOT NULL, 
	title TEXT, 
	created_at DOUBLE, 
	node_count INTEGER, 
	event_count INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "sessions" VALUES('708c9842185a4d56b3800e5b8dd075b5','"\u5e93\u5b58 \u2705"',1.79821266206751036644e+09,6,12);
CREATE TABLE tools (
	name VARCHAR(128) NOT NULL, 
	definition TEXT, 
	PRIMARY KEY (name)
);
CREATE INDEX ix_sessions_created_at ON sessions (created_at);
CREATE INDEX ix_nodes_session_id ON nodes (session_id);
CREATE INDEX ix_nodes_status ON nodes (status);
CREATE INDEX ix_nodes_parent_id ON nodes (parent_id);
CREATE INDEX ix_events_node_id ON events (node_id);
COMMIT;
