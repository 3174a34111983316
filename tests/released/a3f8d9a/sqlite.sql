PRAGMA journal_mode=WAL;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE attempts (
	id INTEGER NOT NULL, 
	batch_id BIGINT NOT NULL, 
	"row" BIGINT NOT NULL, 
	worker TEXT NOT NULL, 
	ended_at DOUBLE NOT NULL, 
	cause TEXT NOT NULL, 
	detail TEXT, 
	counted BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "attempts" VALUES(1,1,9,'vm-3964',1.798201820484995842e+09,'crashed','its process was killed by SIGKILL',1);
INSERT INTO "attempts" VALUES(2,1,9,'vm-3964',1.79820182103200554846e+09,'crashed','its process was killed by SIGKILL',1);
INSERT INTO "attempts" VALUES(3,2,2,'vm-3964',1.79820182196400618545e+09,'limit','the node limit of 20 ran out',1);
INSERT INTO "attempts" VALUES(4,2,4,'vm-3964',1.79820182196400618545e+09,'limit','the node limit of 20 ran out',1);
CREATE TABLE batches (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT, 
	state TEXT NOT NULL, 
	lease_until DOUBLE, 
	source TEXT NOT NULL, 
	version TEXT NOT NULL, 
	options JSON NOT NULL, 
	retries JSON NOT NULL, 
	kinds JSON NOT NULL, 
	input_columns JSON NOT NULL, 
	page_rows INTEGER NOT NULL, 
	total BIGINT DEFAULT '0' NOT NULL, 
	done BIGINT DEFAULT '0' NOT NULL, 
	failed BIGINT DEFAULT '0' NOT NULL, 
	cancelled BIGINT DEFAULT '0' NOT NULL, 
	invalid BIGINT DEFAULT '0' NOT NULL, 
	limits BIGINT DEFAULT '0' NOT NULL, 
	mismatches BIGINT DEFAULT '0' NOT NULL, 
	submitted_at DOUBLE NOT NULL, 
	started_at DOUBLE, 
	saved_at DOUBLE, 
	turn BIGINT DEFAULT '0' NOT NULL, 
	job_seconds DOUBLE, 
	pace_since DOUBLE, 
	pace_jobs BIGINT DEFAULT '0' NOT NULL
);
INSERT INTO "batches" VALUES(1,'mixed','ready',NULL,'Client.submit','1.0.0','{"algorithm": "auto", "time_limit": 60.0, "node_limit": 5000}','[]','["sliding", "zuma", "tilt", "codebreaker", "bulls"]','["board", "expected", "note", "tags", "hand", "moves", "clues", "secret", "guess"]',10000,10,7,2,0,1,1,1,1.79820181952700471877e+09,1.79820181967799949639e+09,1.79820182156199669838e+09,9,6.68674199999941265559e-03,1.79820181967799949639e+09,9);
INSERT INTO "batches" VALUES(2,'again','ready',NULL,'Client.submit','1.0.0','{"algorithm": "astar", "time_limit": 60.0, "node_limit": 20}','[{"algorithm": "astar", "time_limit": 60.0, "node_limit": 30}]','["sliding", "zuma"]','["board", "expected", "note", "tags", "hand"]',10000,5,5,0,0,0,2,0,1.79820182159201049807e+09,1.79820182161900711057e+09,1.79820182212200164791e+09,4,7.1798399999920547998e-03,1.79820182161900711057e+09,7);
INSERT INTO "batches" VALUES(3,NULL,'ready',NULL,'Client.submit','1.0.0','{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}','[]','["bulls"]','["secret", "guess", "expected"]',10000,7,3,0,4,0,0,0,1.79820182214501500129e+09,1.7982018221669821739e+09,1.79820182269801950459e+09,3,0.255817557499995,1.7982018221669821739e+09,3);
INSERT INTO "batches" VALUES(4,NULL,'ready',NULL,'Client.submit','1.0.0','{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}','[]','["bulls"]','["secret", "guess", "expected"]',10000,7,3,0,0,0,0,0,1.79820182271600365639e+09,1.79820182301401042942e+09,1.79820182352798891073e+09,2,1.70218945999996179585e-01,1.79820182301401042942e+09,3);
INSERT INTO "batches" VALUES(5,'queued','ready',NULL,'Client.submit','1.0.0','{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}','[]','["bulls"]','["secret", "guess", "expected"]',10000,3,0,0,0,0,0,0,1.79820182358298754688e+09,NULL,NULL,0,NULL,NULL,0);
CREATE TABLE chunks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	batch_id BIGINT NOT NULL, 
	state TEXT NOT NULL, 
	spans TEXT NOT NULL, 
	first_row BIGINT NOT NULL, 
	last_row BIGINT NOT NULL, 
	size INTEGER NOT NULL, 
	options JSON NOT NULL, 
	crashes INTEGER DEFAULT '0' NOT NULL, 
	since DOUBLE, 
	token BIGINT, 
	lease_until DOUBLE, 
	worker TEXT, 
	activity TEXT
);
INSERT INTO "chunks" VALUES(15,3,'cancelled','4',4,4,1,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "chunks" VALUES(16,3,'cancelled','5',5,5,1,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "chunks" VALUES(17,3,'cancelled','6-7',6,7,2,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "chunks" VALUES(18,4,'running','4',4,4,1,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,1.79820182301401042942e+09,5176443536196621250,1.79820182501401042941e+09,'vm-3964',NULL);
INSERT INTO "chunks" VALUES(19,4,'published','5',5,5,1,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,1.79820182353100633618e+09,NULL,NULL,NULL,NULL);
INSERT INTO "chunks" VALUES(20,4,'waiting','6-7',6,7,2,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "chunks" VALUES(21,5,'waiting','1-3',1,3,3,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE jobs (
	batch_id BIGINT NOT NULL, 
	"row" BIGINT NOT NULL, 
	label TEXT, 
	kind TEXT, 
	puzzle TEXT, 
	expected TEXT, 
	input TEXT NOT NULL, 
	PRIMARY KEY (batch_id, "row")
)
 WITHOUT ROWID

;
INSERT INTO "jobs" VALUES(1,1,'été','sliding','1 2 3/4 0 5/7 8 6|last','2','{"board":"1 2 3/4 0 5/7 8 6","expected":2,"note":"it''s\n=1","tags":[1]}');
INSERT INTO "jobs" VALUES(1,2,NULL,'sliding','8 6 7/2 5 4/3 0 1|last','30','{"board":"8 6 7/2 5 4/3 0 1","expected":30}');
INSERT INTO "jobs" VALUES(1,3,NULL,'sliding','2 1/3 0|last',NULL,'{"board":"2 1/3 0"}');
INSERT INTO "jobs" VALUES(1,4,NULL,'sliding','0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1|last',NULL,'{"board":"0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1"}');
INSERT INTO "jobs" VALUES(1,5,NULL,'zuma','WWRRBBWW|BRRWW|contact',NULL,'{"board":"WWRRBBWW","hand":"WRBRW"}');
INSERT INTO "jobs" VALUES(1,6,NULL,'tilt','LURD',NULL,'{"moves":"LURD"}');
INSERT INTO "jobs" VALUES(1,7,NULL,'codebreaker','12=1A0B|2|0123456789|yes',NULL,'{"clues":"12=1A0B"}');
INSERT INTO "jobs" VALUES(1,8,NULL,'bulls','700002|100007',NULL,'{"secret":"700002","guess":"100007"}');
INSERT INTO "jobs" VALUES(1,9,NULL,'bulls','700003|100007',NULL,'{"secret":"700003","guess":"100007"}');
INSERT INTO "jobs" VALUES(1,10,NULL,'sliding',NULL,NULL,'{"board":"1 1"}');
INSERT INTO "jobs" VALUES(2,1,'été','sliding','1 2 3/4 0 5/7 8 6|last','2','{"board":"1 2 3/4 0 5/7 8 6","expected":2,"note":"it''s\n=1","tags":[1]}');
INSERT INTO "jobs" VALUES(2,2,NULL,'sliding','8 6 7/2 5 4/3 0 1|last','30','{"board":"8 6 7/2 5 4/3 0 1","expected":30}');
INSERT INTO "jobs" VALUES(2,3,NULL,'sliding','2 1/3 0|last',NULL,'{"board":"2 1/3 0"}');
INSERT INTO "jobs" VALUES(2,4,NULL,'sliding','0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1|last',NULL,'{"board":"0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1"}');
INSERT INTO "jobs" VALUES(2,5,NULL,'zuma','WWRRBBWW|BRRWW|contact',NULL,'{"board":"WWRRBBWW","hand":"WRBRW"}');
INSERT INTO "jobs" VALUES(3,1,NULL,'bulls','6311|6890','1A0B','{"secret":"6311","guess":"6890","expected":"1A0B"}');
INSERT INTO "jobs" VALUES(3,2,NULL,'bulls','0663|4242','0A0B','{"secret":"0663","guess":"4242","expected":"0A0B"}');
INSERT INTO "jobs" VALUES(3,3,NULL,'bulls','8376|7961','0A2B','{"secret":"8376","guess":"7961","expected":"0A2B"}');
INSERT INTO "jobs" VALUES(3,4,NULL,'bulls','700001|100007','4A2B','{"secret":"700001","guess":"100007","expected":"4A2B"}');
INSERT INTO "jobs" VALUES(3,5,NULL,'bulls','2201|9325','0A1B','{"secret":"2201","guess":"9325","expected":"0A1B"}');
INSERT INTO "jobs" VALUES(3,6,NULL,'bulls','1033|4179','0A1B','{"secret":"1033","guess":"4179","expected":"0A1B"}');
INSERT INTO "jobs" VALUES(3,7,NULL,'bulls','1931|8117','0A2B','{"secret":"1931","guess":"8117","expected":"0A2B"}');
INSERT INTO "jobs" VALUES(4,1,NULL,'bulls','6311|6890','1A0B','{"secret":"6311","guess":"6890","expected":"1A0B"}');
INSERT INTO "jobs" VALUES(4,2,NULL,'bulls','0663|4242','0A0B','{"secret":"0663","guess":"4242","expected":"0A0B"}');
INSERT INTO "jobs" VALUES(4,3,NULL,'bulls','8376|7961','0A2B','{"secret":"8376","guess":"7961","expected":"0A2B"}');
INSERT INTO "jobs" VALUES(4,4,NULL,'bulls','700001|100007','4A2B','{"secret":"700001","guess":"100007","expected":"4A2B"}');
INSERT INTO "jobs" VALUES(4,5,NULL,'bulls','2201|9325','0A1B','{"secret":"2201","guess":"9325","expected":"0A1B"}');
INSERT INTO "jobs" VALUES(4,6,NULL,'bulls','1033|4179','0A1B','{"secret":"1033","guess":"4179","expected":"0A1B"}');
INSERT INTO "jobs" VALUES(4,7,NULL,'bulls','1931|8117','0A2B','{"secret":"1931","guess":"8117","expected":"0A2B"}');
INSERT INTO "jobs" VALUES(5,1,NULL,'bulls','6311|6890','1A0B','{"secret":"6311","guess":"6890","expected":"1A0B"}');
INSERT INTO "jobs" VALUES(5,2,NULL,'bulls','0663|4242','0A0B','{"secret":"0663","guess":"4242","expected":"0A0B"}');
INSERT INTO "jobs" VALUES(5,3,NULL,'bulls','8376|7961','0A2B','{"secret":"8376","guess":"7961","expected":"0A2B"}');
CREATE TABLE queue (
	name TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "queue" VALUES('puzzleq-0085d8b4157724f9');
CREATE TABLE results (
	batch_id BIGINT NOT NULL, 
	"row" BIGINT NOT NULL, 
	status TEXT NOT NULL, 
	outcome TEXT, 
	answer TEXT, 
	solution TEXT, 
	optimal BOOLEAN, 
	lower_bound BIGINT, 
	matches BOOLEAN, 
	reason TEXT, 
	algorithm TEXT, 
	nodes_expanded BIGINT, 
	nodes_generated BIGINT, 
	seconds DOUBLE, 
	worker TEXT, 
	attempts INTEGER NOT NULL, 
	finished_at DOUBLE, 
	PRIMARY KEY (batch_id, "row")
)
 WITHOUT ROWID

;
INSERT INTO "results" VALUES(1,1,'done','solved','2','5 6',1,2,1,NULL,'table',2,2,9.9e-05,'vm-3964',1,1.79820182015399789811e+09);
INSERT INTO "results" VALUES(1,2,'done','solved','31','5 6 7 4 6 2 3 5 1 6 2 3 8 7 4 2 3 1 5 8 7 4 1 5 8 7 4 1 2 3 6',1,31,0,NULL,'table',31,31,4.0e-05,'vm-3964',1,1.79820182016401576997e+09);
INSERT INTO "results" VALUES(1,3,'done','unsolvable','-1',NULL,NULL,NULL,NULL,'the board and the goal differ in parity, which no move changes','parity',0,0,1.5e-05,'vm-3964',1,1.79820182016401576997e+09);
INSERT INTO "results" VALUES(1,4,'done','limit',NULL,'24 23 22 21 16 11 6 1 2 7 1 6 12 1 8 13 1 17 18 1 14 19 1 22 23 1 20 24 1 23 21 16 11 12 6 2 7 8 2 6 17 2 13 14 2 18 22 2 19 20 2 21 23 2 21 19 14 3 4 9 20 14 3 20 14 21 19 3 18 22 16 23 3 18 20 4 8 13 4 20 22 4 6 17 4 16 12 4 16 12 23 11 4 23 18 19 24 15 10 5 9 14 5 10 21 5 20 22 5 24 19 18 12 5 18 12 5 16 23 5 11 4 5 11 16 6 22 18 6 16 12 6 24 19 6 24 19 21 15 6 24 12 11 23 17 7 13 22 7 17 16 7 18 19 7 11 12 7 21 24 7 21 19 8 14 20 24 19 8 18 11 12 21 8 19 15 10 9 20 24 9 10 15 9 18 19 9 18 19 11 12 9 11 12 17 16 9 21 23 9 21 11 18 19 10 15 19 18 12 10 18 12 11 17 10 11 17 10 16 21 10 23 9 10 23 17 11 18 12 11 18 12 15 19 11 18 12 15 18 12 17 23 21 13 22 16 13 21 23 13 15 17 13 15 17 14 16 17 14 16 17 22 21 14 15 23 14 15 23 14 15 23 22 17 16 18 24 16 18 24 19 20 16 18 17 21 23 22 24 17 21 24 17 19 18 21 19 18 20 16 21 20 18 17 24 19 17 18 20 17 18 24 22 23 19 22 24 18 22 24 18 20 17 22 20 18 24 20 18 24 23 19 20 23 24 18 23 24 19 20',0,132,NULL,'the node limit of 5,000 ran out','ida-manhattan',2740,5000,0.00905,'vm-3964',1,1.79820182019201803202e+09);
INSERT INTO "results" VALUES(1,5,'done','solved','2','R2 B2',1,2,NULL,NULL,'ida',2,4,0.00036,'vm-3964',1,1.7982018202689840794e+09);
INSERT INTO "results" VALUES(1,6,'done','solved','possible','ball 0,-1 blocks -2,-1 -1,2 1,1',1,4,NULL,NULL,'backward-dfs',5,6,0.000285,'vm-3964',1,1.79820182028998589514e+09);
INSERT INTO "results" VALUES(1,7,'done','solved','18','02',1,8,NULL,NULL,'minimax',8,184,0.000236,'vm-3964',1,1.79820182032901191714e+09);
INSERT INTO "results" VALUES(1,8,'failed',NULL,NULL,NULL,NULL,NULL,NULL,'the solver raised ValueError: rigged to raise',NULL,NULL,NULL,NULL,'vm-3964',1,1.79820182034100151061e+09);
INSERT INTO "results" VALUES(1,9,'failed',NULL,NULL,NULL,NULL,NULL,NULL,'its process crashed 3 times, and the last one was killed by SIGKILL',NULL,NULL,NULL,NULL,'vm-3964',3,1.79820182156199669838e+09);
INSERT INTO "results" VALUES(1,10,'invalid',NULL,NULL,NULL,NULL,NULL,NULL,'row 10: the board has 2 tiles in one row, which make no square; part its rows with /, as in 1 2 3/4 0 5',NULL,NULL,NULL,NULL,NULL,0,NULL);
INSERT INTO "results" VALUES(2,1,'done','solved','2','5 6',1,2,1,NULL,'astar',2,6,0.000351,'vm-3964',1,1.79820182192598581314e+09);
INSERT INTO "results" VALUES(2,2,'done','limit',NULL,'1 4 5 1 3 2 1 6 8 1 2 3 6 2 3 6 4 5 2 8 7 2 8 3 6 4 5 8 3 7 2 3 8 5 7 6 4 7 5 8 6 5 8',0,25,NULL,'the node limit of 30 ran out','astar',17,30,0.000976,'vm-3964',2,1.79820182210900640488e+09);
INSERT INTO "results" VALUES(2,3,'done','unsolvable','-1',NULL,NULL,NULL,NULL,'the board and the goal differ in parity, which no move changes','parity',0,0,3.0e-06,'vm-3964',1,1.79820182196400618545e+09);
INSERT INTO "results" VALUES(2,4,'done','limit',NULL,'24 23 22 21 16 11 6 1 2 7 1 6 12 1 8 13 1 17 18 1 14 19 1 22 23 1 20 24 1 23 21 16 11 12 6 2 7 8 2 6 17 2 13 14 2 18 22 2 19 20 2 21 23 2 21 19 14 3 4 9 20 14 3 20 14 21 19 3 18 22 16 23 3 18 20 4 8 13 4 20 22 4 6 17 4 16 12 4 16 12 23 11 4 23 18 19 24 15 10 5 9 14 5 10 21 5 20 22 5 24 19 18 12 5 18 12 5 16 23 5 11 4 5 11 16 6 22 18 6 16 12 6 24 19 6 24 19 21 15 6 24 12 11 23 17 7 13 22 7 17 16 7 18 19 7 11 12 7 21 24 7 21 19 8 14 20 24 19 8 18 11 12 21 8 19 15 10 9 20 24 9 10 15 9 18 19 9 18 19 11 12 9 11 12 17 16 9 21 23 9 21 11 18 19 10 15 19 18 12 10 18 12 11 17 10 11 17 10 16 21 10 23 9 10 23 17 11 18 12 11 18 12 15 19 11 18 12 15 18 12 17 23 21 13 22 16 13 21 23 13 15 17 13 15 17 14 16 17 14 16 17 22 21 14 15 23 14 15 23 14 15 23 22 17 16 18 24 16 18 24 19 20 16 18 17 21 23 22 24 17 21 24 17 19 18 21 19 18 20 16 21 20 18 17 24 19 17 18 20 17 18 24 22 23 19 22 24 18 22 24 18 20 17 22 20 18 24 20 18 24 23 19 20 23 24 18 23 24 19 20',0,132,NULL,'the node limit of 30 ran out','astar',16,30,0.00652,'vm-3964',2,1.79820182212200164791e+09);
INSERT INTO "results" VALUES(2,5,'done','solved','2','R2 B2',1,2,NULL,NULL,'ida',2,4,0.000276,'vm-3964',1,1.798201821999008894e+09);
INSERT INTO "results" VALUES(3,1,'done','solved','1A0B','',NULL,NULL,1,NULL,'count',0,0,2.0e-05,'vm-3964',1,1.79820182218098354341e+09);
INSERT INTO "results" VALUES(3,2,'done','solved','0A0B','',NULL,NULL,1,NULL,'count',0,0,3.3e-05,'vm-3964',1,1.79820182269801950459e+09);
INSERT INTO "results" VALUES(3,3,'done','solved','0A2B','',NULL,NULL,1,NULL,'count',0,0,5.0e-06,'vm-3964',1,1.79820182269801950459e+09);
INSERT INTO "results" VALUES(4,1,'done','solved','1A0B','',NULL,NULL,1,NULL,'count',0,0,2.2e-05,'vm-3964',1,1.79820182352798891073e+09);
INSERT INTO "results" VALUES(4,2,'done','solved','0A0B','',NULL,NULL,1,NULL,'count',0,0,3.0e-06,'vm-3964',1,1.79820182352798891073e+09);
INSERT INTO "results" VALUES(4,3,'done','solved','0A2B','',NULL,NULL,1,NULL,'count',0,0,3.0e-06,'vm-3964',1,1.79820182352798891073e+09);
CREATE TABLE workers (
	name TEXT NOT NULL, 
	host TEXT NOT NULL, 
	pid INTEGER NOT NULL, 
	slots INTEGER NOT NULL, 
	started_at DOUBLE NOT NULL, 
	alive_until DOUBLE NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "workers" VALUES('vm-3964','vm',3964,1,1.79820181942899680132e+09,1.79820182509499979016e+09);
CREATE UNIQUE INDEX batches_by_name ON batches (name);
CREATE INDEX batches_by_lease ON batches (lease_until);
CREATE INDEX attempts_by_job ON attempts (batch_id, "row");
CREATE INDEX chunks_by_state ON chunks (state, batch_id, first_row);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('batches',5);
INSERT INTO "sqlite_sequence" VALUES('chunks',21);
COMMIT;
