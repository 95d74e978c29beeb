PRAGMA application_id = 1179997006;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num TEXT PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE analyses (
	document_id INTEGER NOT NULL, 
	tool TEXT NOT NULL, 
	options JSON NOT NULL, 
	finished BOOLEAN NOT NULL, 
	PRIMARY KEY (document_id, tool)
);
CREATE TABLE annotations (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	layer TEXT NOT NULL, 
	start INTEGER, 
	"end" INTEGER, 
	label TEXT, 
	value TEXT, 
	score FLOAT, 
	model TEXT, 
	author TEXT, 
	created TEXT, 
	details JSON NOT NULL, 
	FOREIGN KEY(document_id) REFERENCES documents (id) DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO "annotations" VALUES(1,1,'entities',4,6,'LOC',NULL,NULL,NULL,NULL,NULL,'{"or": ["FAC"]}');
INSERT INTO "annotations" VALUES(2,1,'topics',NULL,NULL,'Weather',NULL,NULL,NULL,NULL,NULL,'{}');
INSERT INTO "annotations" VALUES(4,2,'entities',5,8,'PER',NULL,0.9,'m','first','2027-01-04T14:41:09+00:00','{}');
INSERT INTO "annotations" VALUES(5,2,'commas',16,16,NULL,',',NULL,NULL,'first','2027-01-04T14:41:09+00:00','{}');
CREATE TABLE changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	edit_id INTEGER NOT NULL, 
	table_name TEXT NOT NULL, 
	first_id INTEGER NOT NULL, 
	last_id INTEGER NOT NULL, 
	rows JSON NOT NULL, 
	FOREIGN KEY(edit_id) REFERENCES edits (id) ON DELETE CASCADE
);
INSERT INTO "changes" VALUES(1,1,'documents',1,3,'[]');
INSERT INTO "changes" VALUES(2,1,'annotations',1,3,'[]');
INSERT INTO "changes" VALUES(3,2,'annotations',4,4,'[]');
INSERT INTO "changes" VALUES(4,3,'rejections',1,1,'[]');
INSERT INTO "changes" VALUES(5,4,'annotations',5,5,'[]');
INSERT INTO "changes" VALUES(6,5,'documents',2,2,'[{"id": 2, "lang": null, "detected_lang": null, "meta": {}, "text": "Ann met Bob in Paris"}]');
INSERT INTO "changes" VALUES(7,5,'annotations',4,5,'[{"id": 4, "document_id": 2, "layer": "entities", "start": 0, "end": 3, "label": "PER", "value": null, "score": 0.9, "model": "m", "author": "first", "created": "2027-01-04T14:41:09+00:00", "details": {}}, {"id": 5, "document_id": 2, "layer": "commas", "start": 11, "end": 11, "label": null, "value": ",", "score": null, "model": null, "author": "first", "created": "2027-01-04T14:41:09+00:00", "details": {}}]');
INSERT INTO "changes" VALUES(8,5,'rejections',1,1,'[{"id": 1, "document_id": 2, "layer": "entities", "start": 8, "end": 11, "label": "ORG", "value": null, "score": 0.9, "model": "m", "author": "first", "created": "2027-01-04T14:41:09+00:00", "details": {}}]');
INSERT INTO "changes" VALUES(9,6,'annotations',3,3,'[{"id": 3, "document_id": 3, "layer": "entities", "start": 0, "end": 2, "label": "ODD", "value": null, "score": null, "model": null, "author": null, "created": null, "details": {}}]');
INSERT INTO "changes" VALUES(10,6,'documents',3,3,'[{"id": 3, "lang": null, "detected_lang": null, "meta": {}, "text": "to be deleted"}]');
INSERT INTO "changes" VALUES(11,7,'documents',2,2,'[{"id": 2, "lang": "en", "detected_lang": null, "meta": {}, "text": "Then Ann met Bob in Paris"}]');
CREATE TABLE documents (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	lang TEXT, 
	detected_lang TEXT, 
	meta JSON NOT NULL, 
	text TEXT NOT NULL
);
INSERT INTO "documents" VALUES(1,'ja',NULL,'{"rating": 4}','😀 雨の東京' || char(13, 10) || '駅で待つ。');
INSERT INTO "documents" VALUES(2,NULL,NULL,'{}','Then Ann met Bob in Paris');
CREATE TABLE edits (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	document_id INTEGER, 
	created TEXT NOT NULL, 
	undone BOOLEAN NOT NULL
);
INSERT INTO "edits" VALUES(1,'Add text',1,'2027-01-04T14:41:09+00:00',0);
INSERT INTO "edits" VALUES(2,'Accept',2,'2027-01-04T14:41:09+00:00',0);
INSERT INTO "edits" VALUES(3,'Remove mark',2,'2027-01-04T14:41:09+00:00',0);
INSERT INTO "edits" VALUES(4,'Add mark',2,'2027-01-04T14:41:09+00:00',0);
INSERT INTO "edits" VALUES(5,'Edit text',2,'2027-01-04T14:41:09+00:00',0);
INSERT INTO "edits" VALUES(6,'Delete text',3,'2027-01-04T14:41:09+00:00',0);
INSERT INTO "edits" VALUES(7,'Change language',2,'2027-01-04T14:41:09+00:00',1);
CREATE TABLE models (
	tool TEXT NOT NULL, 
	config JSON NOT NULL, 
	weights BLOB NOT NULL, 
	PRIMARY KEY (tool)
);
INSERT INTO "models" VALUES('commas','{"width": 4}',X'0001');
CREATE TABLE rejections (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	layer TEXT NOT NULL, 
	start INTEGER, 
	"end" INTEGER, 
	label TEXT, 
	value TEXT, 
	score FLOAT, 
	model TEXT, 
	author TEXT, 
	created TEXT, 
	details JSON NOT NULL, 
	FOREIGN KEY(document_id) REFERENCES documents (id) DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO "rejections" VALUES(1,2,'entities',13,16,'ORG',NULL,0.9,'m','first','2027-01-04T14:41:09+00:00','{}');
CREATE TABLE suggestions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	document_id INTEGER NOT NULL, 
	layer TEXT NOT NULL, 
	start INTEGER, 
	"end" INTEGER, 
	label TEXT, 
	value TEXT, 
	score FLOAT, 
	model TEXT, 
	author TEXT, 
	created TEXT, 
	details JSON NOT NULL
);
INSERT INTO "suggestions" VALUES(1,2,'entities',5,8,'PER',NULL,0.9,'m',NULL,NULL,'{}');
INSERT INTO "suggestions" VALUES(2,2,'entities',13,16,'ORG',NULL,0.9,'m',NULL,NULL,'{}');
INSERT INTO "suggestions" VALUES(3,2,'entities',20,25,'LOC',NULL,0.9,'m',NULL,NULL,'{}');
CREATE INDEX ix_suggestions_document_id ON suggestions (document_id);
CREATE INDEX ix_edits_undone ON edits (undone);
CREATE INDEX ix_annotations_document_id ON annotations (document_id);
CREATE INDEX ix_rejections_document_id ON rejections (document_id);
CREATE INDEX ix_changes_edit_id ON changes (edit_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('edits',7);
INSERT INTO "sqlite_sequence" VALUES('documents',3);
INSERT INTO "sqlite_sequence" VALUES('changes',11);
INSERT INTO "sqlite_sequence" VALUES('annotations',5);
INSERT INTO "sqlite_sequence" VALUES('suggestions',3);
INSERT INTO "sqlite_sequence" VALUES('rejections',1);
COMMIT;
