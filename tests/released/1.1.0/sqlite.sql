PRAGMA journal_mode=WAL;
BEGIN TRANSACTION;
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
INSERT INTO "attempts" VALUES(1,1,9,'vm-18400',1.79822818849401617046e+09,'crashed','its process was killed by SIGKILL',1);
INSERT INTO "attempts" VALUES(2,1,9,'vm-18400',1.79822818905800437929e+09,'crashed','its process was killed by SIGKILL',1);
INSERT INTO "attempts" VALUES(3,2,2,'vm-18400',1.79822818978199958799e+09,'limit','the node limit of 20 ran out',1);
INSERT INTO "attempts" VALUES(4,2,4,'vm-18400',1.79822818982999777792e+09,'limit','the node limit of 20 ran out',1);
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
	job_seconds DOUBLE, 
	pace_since DOUBLE, 
	pace_jobs BIGINT DEFAULT '0' NOT NULL
, crashes BIGINT DEFAULT '0' NOT NULL, worked_at DOUBLE, priority INTEGER DEFAULT '0' NOT NULL, paused BOOLEAN DEFAULT 0 NOT NULL, owner TEXT, order_key TEXT, needs JSON DEFAULT '[]' NOT NULL, setups JSON DEFAULT '[]' NOT NULL, lane TEXT, spent DOUBLE DEFAULT '0' NOT NULL);
INSERT INTO "batches" VALUES(1,'mixed','ready',NULL,'Client.submit','1.1.0','{"algorithm": "auto", "time_limit": 60.0, "node_limit": 5000}','[]','["sliding", "zuma", "tilt", "codebreaker", "bulls"]','["board", "expected", "note", "tags", "hand", "moves", "clues", "secret", "guess"]',10000,10,7,2,0,1,1,1,1.79822818755598068233e+09,1.79822818766098928454e+09,1.7982281893299803734e+09,5.21299599995472817681e-03,1.79822818801198291774e+09,9,0,1.79822818826698064805e+09,0,0,NULL,NULL,'["bulls", "codebreaker", "sliding", "tilt", "zuma"]','[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]','[null, ["bulls", "codebreaker", "sliding", "tilt", "zuma"]]',1.55006718635559082031e+00);
INSERT INTO "batches" VALUES(2,'again','ready',NULL,'Client.submit','1.1.0','{"algorithm": "astar", "time_limit": 60.0, "node_limit": 20}','[{"algorithm": "astar", "time_limit": 60.0, "node_limit": 30}]','["sliding", "zuma"]','["board", "expected", "note", "tags", "hand"]',10000,5,5,0,0,0,2,0,1798228189.361,1.79822818938900232318e+09,1.79822819015399503706e+09,1.04805930000111402478e-02,1.79822818974699687958e+09,7,0,1.79822819015600681305e+09,0,0,NULL,NULL,'["sliding", "sliding/astar", "zuma"]','[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]','[null, ["sliding", "sliding/astar", "zuma"]]',2.03704905509948730468e+00);
INSERT INTO "batches" VALUES(3,'long','ready',NULL,'Client.submit','1.1.0','{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}','[]','["sliding"]','["board"]',10000,1,0,0,0,0,0,0,1.79822819025099730496e+09,1.79822819028398847582e+09,NULL,NULL,1.7982281914540081024e+09,0,0,1.79822819160001420978e+09,-1,1,'lab','["lab", "2ca5d4533d9ff5d918cf31d6cce36612"]','["sliding", "sliding/ida-manhattan"]','[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]','["lab", ["sliding", "sliding/ida-manhattan"]]',3.9698028564453125e-01);
INSERT INTO "batches" VALUES(4,NULL,'ready',NULL,'Client.submit','1.1.0','{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}','[]','["bulls"]','["secret", "guess", "expected"]',10000,7,3,0,4,0,0,0,1.79822819195000219343e+09,1.79822819197398138047e+09,1.79822819251499629021e+09,2.56005038500006776303e-01,1.79822819197398138047e+09,3,0,1.79822819251700782771e+09,0,0,NULL,NULL,'["bulls"]','[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]','[null, ["bulls"]]',2.55303907394409179687e+00);
INSERT INTO "batches" VALUES(5,NULL,'ready',NULL,'Client.submit','1.1.0','{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}','[]','["bulls"]','["secret", "guess", "expected"]',10000,7,3,0,0,0,0,0,1.79822819253800964358e+09,1.79822819270698881148e+09,1.79822819322301888462e+09,0.171063095666644,1.79822819270698881148e+09,3,0,1.79822819322398447985e+09,0,0,NULL,NULL,'["bulls"]','[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]','[null, ["bulls"]]',2.55509090423584);
INSERT INTO "batches" VALUES(6,'queued','ready',NULL,'Client.submit','1.1.0','{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}','[]','["bulls"]','["secret", "guess", "expected"]',10000,3,0,0,0,0,0,0,1.79822819326200485229e+09,NULL,NULL,NULL,NULL,0,0,NULL,0,0,NULL,NULL,'["bulls"]','[]','[null, ["bulls"]]',0.0);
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
, share DOUBLE, turn JSON, piece JSON, profile TEXT, charged_at DOUBLE);
INSERT INTO "chunks" VALUES(14,3,'split','1',1,1,1,'{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,'{"seconds": 1.188807, "expanded": 16680902, "generated": 31917162, "memo": null, "proves": 224, "share_left": 0.8340702620098946}',NULL,'1c634e3b',NULL);
INSERT INTO "chunks" VALUES(15,3,'waiting','1',1,1,0,'{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[[222, false, "eNo10NEOgyAMBdCpG+BW1IFbwCXi/v8j9baFh3JPJE0rnfWTQ63b7392wMxnDGSsr/KTYP1I5BSiouwpnMZ2N0OcroesAr3IceBP1GhNlRsFz/vQ8Hi9VctXcl4QnkLMmilvDCxn6nJOVS/aMuStLgGgJHkayX9ERdrLIcrlQDemSBc19k7F1SRzmLwCEo/BIY8hwPzMSjkGyb3kdAFsKjVv"], 0.16596596204803235]','1c634e3b',NULL);
INSERT INTO "chunks" VALUES(17,3,'waiting','1',1,1,0,'{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[[222, false, "eNo1kNsSgyAMRKUXgwq2RR+Ezoj9/4+0m6y8ZM8ksGxwEmcvcTkdSgp956ShONKWq0He9ppJZT0x7nrxqrf7Y5wIw8vUC8Sj/5zGi8Y3wU74QUefiziaI2pkAgNhI+HZQwmZkFNhnU0YyKjwRK5HOfuAlbS2fS5UP6PIlroEdUmBUL7Uum+wDWmJSEVoRoa6NSgzmJLdxEc1rcfvD6tMNTc="], 0.166607825969892]',NULL,NULL);
INSERT INTO "chunks" VALUES(18,3,'waiting','1',1,1,0,'{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[[222, false, "eNo10NEOgyAMBdABShFb58Al4BJ1//+RjrbsQe8JUlo0QEtoz7ZftwHKCT0EUS0JO45TP9b9c3swDw/Ead0QV0GYWgRrwEu6YZxfrMlZ3t0ZFHFwtmOco2p9ci78JkyZNEvNDBnKqP5L21tCZxOd1/f2SDwWJ5+FXEqLou2sIi5FuV9WtKt7bgo6q1JOaUK5rEibN8qvEfTSeh4lsUpf4Wb5B0mENa4="], 0.1659606817109813]',NULL,NULL);
INSERT INTO "chunks" VALUES(19,3,'waiting','1',1,1,0,'{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[[222, false, "eNo90MsOgyAQBVBBC6hAKpiUYaH2/z/SzqtuvCcEnAvGp1qiG4y9DTN5QYOqOM6LBV3zvL6382ZwMVHacXqtGytkjGCND5zjtMyEmXYsKl1a1u0jeNPZkHf8pliqJo4FklRyTxPS3jmglXhjCRrMyddA0L/icy+lD6IGnbFLwHm0gio1YWPB/xzTG5XOJ+fACVKSxG8S6dUSJ27tP+AeNcQ="], 0.16957285055245566]',NULL,NULL);
INSERT INTO "chunks" VALUES(20,3,'waiting','1',1,1,0,'{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[[222, false, "eNo90MsSgyAMBdCCD0CBzoALwI7a//9Im5tQF5hjQoKiTIiW1tb2z63w4hByKrUxtnjPRr1oIephnNala3ECh4RFYhVIwg2aBoh6yS3rNErxjbnBzy+lBcYiRn7mhILpDFFQjrOyaklZ0PZ79sHIZoLVCGjH93r+j5NRqfsStY1iyk8b06cuugAGrfqXnEzGbaAgI8oTz6PUrqsx6LTvD7jaNRo="], 0.16596294172853332]',NULL,NULL);
INSERT INTO "chunks" VALUES(22,4,'cancelled','4',4,4,1,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'1c634e3b',NULL);
INSERT INTO "chunks" VALUES(23,4,'cancelled','5-7',5,7,3,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "chunks" VALUES(24,5,'running','4',4,4,1,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,1.79822819270598292353e+09,4732761617219190240,1.79822819470598292352e+09,'vm-18400',NULL,NULL,NULL,NULL,'1c634e3b',1.79822819322301888462e+09);
INSERT INTO "chunks" VALUES(25,5,'waiting','5-7',5,7,3,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "chunks" VALUES(26,6,'waiting','1-3',1,3,3,'{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}',0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE findings (
	batch_id BIGINT NOT NULL, 
	"row" BIGINT NOT NULL, 
	answer TEXT, 
	solution TEXT, 
	solution_cost BIGINT, 
	lower_bound BIGINT, 
	PRIMARY KEY (batch_id, "row")
)
 WITHOUT ROWID

;
INSERT INTO "findings" VALUES(3,1,NULL,NULL,NULL,222);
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
INSERT INTO "jobs" VALUES(3,1,NULL,'sliding','0 35 34 33 32 31/30 29 28 27 26 25/24 23 22 21 20 19/18 17 16 15 14 13/12 11 10 9 8 7/6 5 4 3 2 1|last',NULL,'{"board":"0 35 34 33 32 31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1"}');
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
INSERT INTO "jobs" VALUES(5,4,NULL,'bulls','700001|100007','4A2B','{"secret":"700001","guess":"100007","expected":"4A2B"}');
INSERT INTO "jobs" VALUES(5,5,NULL,'bulls','2201|9325','0A1B','{"secret":"2201","guess":"9325","expected":"0A1B"}');
INSERT INTO "jobs" VALUES(5,6,NULL,'bulls','1033|4179','0A1B','{"secret":"1033","guess":"4179","expected":"0A1B"}');
INSERT INTO "jobs" VALUES(5,7,NULL,'bulls','1931|8117','0A2B','{"secret":"1931","guess":"8117","expected":"0A2B"}');
INSERT INTO "jobs" VALUES(6,1,NULL,'bulls','6311|6890','1A0B','{"secret":"6311","guess":"6890","expected":"1A0B"}');
INSERT INTO "jobs" VALUES(6,2,NULL,'bulls','0663|4242','0A0B','{"secret":"0663","guess":"4242","expected":"0A0B"}');
INSERT INTO "jobs" VALUES(6,3,NULL,'bulls','8376|7961','0A2B','{"secret":"8376","guess":"7961","expected":"0A2B"}');
CREATE TABLE puzzleq_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT puzzleq_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "puzzleq_version" VALUES('0003');
CREATE TABLE queue (
	name TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "queue" VALUES('puzzleq-23638c746f3a6420');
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
	finished_at DOUBLE, solution_cost BIGINT, 
	PRIMARY KEY (batch_id, "row")
)
 WITHOUT ROWID

;
INSERT INTO "results" VALUES(1,1,'done','solved','2','5 6',1,2,1,NULL,'table',2,2,5.4e-05,'vm-18400',1,1.79822818801898360249e+09,2);
INSERT INTO "results" VALUES(1,2,'done','solved','31','5 6 7 4 6 2 3 5 1 6 2 3 8 7 4 2 3 1 5 8 7 4 1 5 8 7 4 1 2 3 6',1,31,0,NULL,'table',31,31,4.9e-05,'vm-18400',1,1.79822818804300284386e+09,31);
INSERT INTO "results" VALUES(1,3,'done','unsolvable','-1',NULL,NULL,NULL,NULL,'the board and the goal differ in parity, which no move changes','parity',0,0,2.8e-05,'vm-18400',1,1.79822818805298066139e+09,NULL);
INSERT INTO "results" VALUES(1,4,'done','limit',NULL,'24 23 22 21 16 11 6 1 2 7 1 6 12 1 8 13 1 17 18 1 14 19 1 22 23 1 20 24 1 23 21 16 11 12 6 2 7 8 2 6 17 2 13 14 2 18 22 2 19 20 2 21 23 2 21 19 14 3 4 9 20 14 3 20 14 21 19 3 18 22 16 23 3 18 20 4 8 13 4 20 22 4 6 17 4 16 12 4 16 12 23 11 4 23 18 19 24 15 10 5 9 14 5 10 21 5 20 22 5 24 19 18 12 5 18 12 5 16 23 5 11 4 5 11 16 6 22 18 6 16 12 6 24 19 6 24 19 21 15 6 24 12 11 23 17 7 13 22 7 17 16 7 18 19 7 11 12 7 21 24 7 21 19 8 14 20 24 19 8 18 11 12 21 8 19 15 10 9 20 24 9 10 15 9 18 19 9 18 19 11 12 9 11 12 17 16 9 21 23 9 21 11 18 19 10 15 19 18 12 10 18 12 11 17 10 11 17 10 16 21 10 23 9 10 23 17 11 18 12 11 18 12 15 19 11 18 12 15 18 12 17 23 21 13 22 16 13 21 23 13 15 17 13 15 17 14 16 17 14 16 17 22 21 14 15 23 14 15 23 14 15 23 22 17 16 18 24 16 18 24 19 20 16 18 17 21 23 22 24 17 21 24 17 19 18 21 19 18 20 16 21 20 18 17 24 19 17 18 20 17 18 24 22 23 19 22 24 18 22 24 18 20 17 22 20 18 24 20 18 24 23 19 20 23 24 18 23 24 19 20',0,128,NULL,'the node limit of 5,000 ran out','beam',2133,5000,0.01403,'vm-18400',1,1.79822818811401414869e+09,340);
INSERT INTO "results" VALUES(1,5,'done','solved','2','R2 B2',1,2,NULL,NULL,'ida',2,4,0.000254,'vm-18400',1,1.79822818818200826649e+09,2);
INSERT INTO "results" VALUES(1,6,'done','solved','possible','ball 0,-1 blocks -2,-1 -1,2 1,1',1,4,NULL,NULL,'backward-dfs',5,6,0.000203,'vm-18400',1,1.79822818820900464059e+09,4);
INSERT INTO "results" VALUES(1,7,'done','solved','18','02',1,8,NULL,NULL,'minimax',8,184,0.000313,'vm-18400',1,1.79822818824698472017e+09,8);
INSERT INTO "results" VALUES(1,8,'failed',NULL,NULL,NULL,NULL,NULL,NULL,'the solver raised ValueError: rigged to raise',NULL,NULL,NULL,NULL,'vm-18400',1,1.79822818826601505282e+09,NULL);
INSERT INTO "results" VALUES(1,9,'failed',NULL,NULL,NULL,NULL,NULL,NULL,'its process crashed 3 times, and the last one was killed by SIGKILL',NULL,NULL,NULL,NULL,'vm-18400',3,1.7982281893299803734e+09,NULL);
INSERT INTO "results" VALUES(1,10,'invalid',NULL,NULL,NULL,NULL,NULL,NULL,'row 10: the board has 2 tiles in one row, which make no square; part its rows with /, as in 1 2 3/4 0 5',NULL,NULL,NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "results" VALUES(2,1,'done','solved','2','5 6',1,2,1,NULL,'astar',2,6,0.000407,'vm-18400',1,1.79822818976598691937e+09,2);
INSERT INTO "results" VALUES(2,2,'done','limit',NULL,'1 4 5 1 3 2 1 6 8 1 2 3 6 2 3 6 4 5 2 8 7 2 8 3 6 4 5 8 3 7 2 3 8 5 7 6 4 7 5 8 6 5 8',0,25,NULL,'the node limit of 30 ran out','astar',17,30,0.001341,'vm-18400',2,1.79822819013198757168e+09,43);
INSERT INTO "results" VALUES(2,3,'done','unsolvable','-1',NULL,NULL,NULL,NULL,'the board and the goal differ in parity, which no move changes','parity',0,0,6.0e-06,'vm-18400',1,1.79822818982999777792e+09,NULL);
INSERT INTO "results" VALUES(2,4,'done','limit',NULL,'24 23 22 21 16 11 6 1 2 7 1 6 12 1 8 13 1 17 18 1 14 19 1 22 23 1 20 24 1 23 21 16 11 12 6 2 7 8 2 6 17 2 13 14 2 18 22 2 19 20 2 21 23 2 21 19 14 3 4 9 20 14 3 20 14 21 19 3 18 22 16 23 3 18 20 4 8 13 4 20 22 4 6 17 4 16 12 4 16 12 23 11 4 23 18 19 24 15 10 5 9 14 5 10 21 5 20 22 5 24 19 18 12 5 18 12 5 16 23 5 11 4 5 11 16 6 22 18 6 16 12 6 24 19 6 24 19 21 15 6 24 12 11 23 17 7 13 22 7 17 16 7 18 19 7 11 12 7 21 24 7 21 19 8 14 20 24 19 8 18 11 12 21 8 19 15 10 9 20 24 9 10 15 9 18 19 9 18 19 11 12 9 11 12 17 16 9 21 23 9 21 11 18 19 10 15 19 18 12 10 18 12 11 17 10 11 17 10 16 21 10 23 9 10 23 17 11 18 12 11 18 12 15 19 11 18 12 15 18 12 17 23 21 13 22 16 13 21 23 13 15 17 13 15 17 14 16 17 14 16 17 22 21 14 15 23 14 15 23 14 15 23 22 17 16 18 24 16 18 24 19 20 16 18 17 21 23 22 24 17 21 24 17 19 18 21 19 18 20 16 21 20 18 17 24 19 17 18 20 17 18 24 22 23 19 22 24 18 22 24 18 20 17 22 20 18 24 20 18 24 23 19 20 23 24 18 23 24 19 20',0,132,NULL,'the node limit of 30 ran out','astar',16,30,0.009216,'vm-18400',2,1.79822819015399503706e+09,340);
INSERT INTO "results" VALUES(2,5,'done','solved','2','R2 B2',1,2,NULL,NULL,'ida',2,4,0.000278,'vm-18400',1,1.79822818987501859659e+09,2);
INSERT INTO "results" VALUES(4,1,'done','solved','1A0B','',NULL,NULL,1,NULL,'count',0,0,3.1e-05,'vm-18400',1,1.79822819198898816109e+09,NULL);
INSERT INTO "results" VALUES(4,2,'done','solved','0A0B','',NULL,NULL,1,NULL,'count',0,0,3.8e-05,'vm-18400',1,1.79822819251499629021e+09,NULL);
INSERT INTO "results" VALUES(4,3,'done','solved','0A2B','',NULL,NULL,1,NULL,'count',0,0,5.0e-06,'vm-18400',1,1.79822819251499629021e+09,NULL);
INSERT INTO "results" VALUES(5,1,'done','solved','1A0B','',NULL,NULL,1,NULL,'count',0,0,2.7e-05,'vm-18400',1,1.79822819322301888462e+09,NULL);
INSERT INTO "results" VALUES(5,2,'done','solved','0A0B','',NULL,NULL,1,NULL,'count',0,0,5.0e-06,'vm-18400',1,1.79822819322301888462e+09,NULL);
INSERT INTO "results" VALUES(5,3,'done','solved','0A2B','',NULL,NULL,1,NULL,'count',0,0,3.0e-06,'vm-18400',1,1.79822819322301888462e+09,NULL);
CREATE TABLE shares (
	name TEXT NOT NULL, 
	spent DOUBLE NOT NULL, 
	clock DOUBLE NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "shares" VALUES('0/',3.084075927734375e+00,2.03805494308471679687e+00);
INSERT INTO "shares" VALUES('0',0.0,2.56703996658325195312e+00);
INSERT INTO "shares" VALUES('-1/lab',2.45000219345092773437e+00,2.05302190780639648437e+00);
INSERT INTO "shares" VALUES('-1',0.0,2.05302190780639648437e+00);
CREATE TABLE tokens (
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "tokens" VALUES('root','admin','77f142eb66e1239f3941a8bfeb95c88e8568367c4ca16d88afa094e5c8dc5f5d',1.79822818644401741022e+09);
INSERT INTO "tokens" VALUES('lab','submit','c7c506db0d59478004329edbd5146350d470bf6b93e4007ef45055e3fdfc1a19',1.79822818644498300553e+09);
INSERT INTO "tokens" VALUES('club','submit','2a64e28094794c088ead6fc2471e4d3227a5363838e558a633024994f4d070c5',1.79822818644699454308e+09);
INSERT INTO "tokens" VALUES('guest','read','1281504b38916fcf1825436a29182b712efc45623658d4ca70db69a8e21f8792',1.79822818644800043108e+09);
CREATE TABLE workers (
	name TEXT NOT NULL, 
	host TEXT NOT NULL, 
	pid INTEGER NOT NULL, 
	slots INTEGER NOT NULL, 
	started_at DOUBLE NOT NULL, 
	alive_until DOUBLE NOT NULL, obstacle TEXT, abilities JSON DEFAULT '[]' NOT NULL, profile TEXT, 
	PRIMARY KEY (name)
);
INSERT INTO "workers" VALUES('vm-18400','vm',18400,1,1.79822818745101237298e+09,1.79822819517598628995e+09,NULL,'["bulls", "codebreaker", "sliding", "sliding/astar", "sliding/beam", "sliding/bfs", "sliding/ida-manhattan", "sliding/ida-pdb", "sliding/table", "tilt", "zuma", "zuma/bfs", "zuma/brute", "zuma/ida"]','1c634e3b');
CREATE UNIQUE INDEX batches_by_name ON batches (name);
CREATE INDEX batches_by_lease ON batches (lease_until);
CREATE INDEX attempts_by_job ON attempts (batch_id, "row");
CREATE INDEX chunks_by_state ON chunks (state, batch_id, first_row);
CREATE UNIQUE INDEX batches_by_key ON batches (order_key);
CREATE INDEX open_batches ON batches (priority, lane, spent, id) WHERE state = 'ready' AND NOT paused AND total > done + failed + cancelled + invalid;
CREATE UNIQUE INDEX tokens_by_digest ON tokens (digest);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('batches',6);
INSERT INTO "sqlite_sequence" VALUES('chunks',26);
COMMIT;
