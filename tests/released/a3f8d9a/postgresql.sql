CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.attempts (
    id bigint NOT NULL,
    batch_id bigint NOT NULL,
    "row" bigint NOT NULL,
    worker text NOT NULL,
    ended_at double precision NOT NULL,
    cause text NOT NULL,
    detail text,
    counted boolean NOT NULL
);
CREATE SEQUENCE public.attempts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.attempts_id_seq OWNED BY public.attempts.id;
CREATE TABLE public.batches (
    id bigint NOT NULL,
    name text,
    state text NOT NULL,
    lease_until double precision,
    source text NOT NULL,
    version text NOT NULL,
    options json NOT NULL,
    retries json NOT NULL,
    kinds json NOT NULL,
    input_columns json NOT NULL,
    page_rows integer NOT NULL,
    total bigint DEFAULT '0'::bigint NOT NULL,
    done bigint DEFAULT '0'::bigint NOT NULL,
    failed bigint DEFAULT '0'::bigint NOT NULL,
    cancelled bigint DEFAULT '0'::bigint NOT NULL,
    invalid bigint DEFAULT '0'::bigint NOT NULL,
    limits bigint DEFAULT '0'::bigint NOT NULL,
    mismatches bigint DEFAULT '0'::bigint NOT NULL,
    submitted_at double precision NOT NULL,
    started_at double precision,
    saved_at double precision,
    turn bigint DEFAULT '0'::bigint NOT NULL,
    job_seconds double precision,
    pace_since double precision,
    pace_jobs bigint DEFAULT '0'::bigint NOT NULL
);
CREATE SEQUENCE public.batches_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.batches_id_seq OWNED BY public.batches.id;
CREATE TABLE public.chunks (
    id bigint NOT NULL,
    batch_id bigint NOT NULL,
    state text NOT NULL,
    spans text NOT NULL,
    first_row bigint NOT NULL,
    last_row bigint NOT NULL,
    size integer NOT NULL,
    options json NOT NULL,
    crashes integer DEFAULT 0 NOT NULL,
    since double precision,
    token bigint,
    lease_until double precision,
    worker text,
    activity text
);
CREATE SEQUENCE public.chunks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.chunks_id_seq OWNED BY public.chunks.id;
CREATE TABLE public.jobs (
    batch_id bigint NOT NULL,
    "row" bigint NOT NULL,
    label text,
    kind text,
    puzzle text,
    expected text,
    input text NOT NULL
);
CREATE TABLE public.queue (
    name text NOT NULL
);
CREATE TABLE public.results (
    batch_id bigint NOT NULL,
    "row" bigint NOT NULL,
    status text NOT NULL,
    outcome text,
    answer text,
    solution text,
    optimal boolean,
    lower_bound bigint,
    matches boolean,
    reason text,
    algorithm text,
    nodes_expanded bigint,
    nodes_generated bigint,
    seconds double precision,
    worker text,
    attempts integer NOT NULL,
    finished_at double precision
);
CREATE TABLE public.workers (
    name text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    slots integer NOT NULL,
    started_at double precision NOT NULL,
    alive_until double precision NOT NULL
);
ALTER TABLE ONLY public.attempts ALTER COLUMN id SET DEFAULT nextval('public.attempts_id_seq'::regclass);
ALTER TABLE ONLY public.batches ALTER COLUMN id SET DEFAULT nextval('public.batches_id_seq'::regclass);
ALTER TABLE ONLY public.chunks ALTER COLUMN id SET DEFAULT nextval('public.chunks_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0001');
INSERT INTO public.attempts VALUES (1, 1, 9, 'vm-4046', 1798201840.034489, 'crashed', 'its process was killed by SIGKILL', true);
INSERT INTO public.attempts VALUES (2, 1, 9, 'vm-4046', 1798201840.617854, 'crashed', 'its process was killed by SIGKILL', true);
INSERT INTO public.attempts VALUES (3, 2, 2, 'vm-4046', 1798201841.630185, 'limit', 'the node limit of 20 ran out', true);
INSERT INTO public.attempts VALUES (4, 2, 4, 'vm-4046', 1798201841.630185, 'limit', 'the node limit of 20 ran out', true);
INSERT INTO public.batches VALUES (1, 'mixed', 'ready', NULL, 'Client.submit', '1.0.0', '{"algorithm": "auto", "time_limit": 60.0, "node_limit": 5000}', '[]', '["sliding", "zuma", "tilt", "codebreaker", "bulls"]', '["board", "expected", "note", "tags", "hand", "moves", "clues", "secret", "guess"]', 10000, 10, 7, 2, 0, 1, 1, 1, 1798201839.219386, 1798201839.269727, 1798201841.183167, 9, 0.006921330000011494, 1798201839.269727, 9);
INSERT INTO public.batches VALUES (3, NULL, 'ready', NULL, 'Client.submit', '1.0.0', '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', '[]', '["bulls"]', '["secret", "guess", "expected"]', 10000, 7, 3, 0, 4, 0, 0, 0, 1798201841.78959, 1798201841.803234, 1798201842.340679, 3, 0.2539761550000037, 1798201841.803234, 3);
INSERT INTO public.batches VALUES (4, NULL, 'ready', NULL, 'Client.submit', '1.0.0', '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', '[]', '["bulls"]', '["secret", "guess", "expected"]', 10000, 7, 3, 0, 0, 0, 0, 0, 1798201842.374728, 1798201842.664552, 1798201843.176327, 2, 0.169354664000006, 1798201842.664552, 3);
INSERT INTO public.batches VALUES (2, 'again', 'ready', NULL, 'Client.submit', '1.0.0', '{"algorithm": "astar", "time_limit": 60.0, "node_limit": 20}', '[{"algorithm": "astar", "time_limit": 60.0, "node_limit": 30}]', '["sliding", "zuma"]', '["board", "expected", "note", "tags", "hand"]', 10000, 5, 5, 0, 0, 0, 2, 0, 1798201841.213342, 1798201841.247885, 1798201841.762236, 4, 0.011721711000006962, 1798201841.247885, 7);
INSERT INTO public.batches VALUES (5, 'queued', 'ready', NULL, 'Client.submit', '1.0.0', '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', '[]', '["bulls"]', '["secret", "guess", "expected"]', 10000, 3, 0, 0, 0, 0, 0, 0, 1798201843.237737, NULL, NULL, 0, NULL, NULL, 0);
INSERT INTO public.chunks VALUES (15, 3, 'cancelled', '4', 4, 4, 1, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.chunks VALUES (16, 3, 'cancelled', '5', 5, 5, 1, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.chunks VALUES (17, 3, 'cancelled', '6-7', 6, 7, 2, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.chunks VALUES (18, 4, 'running', '4', 4, 4, 1, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, 1798201842.664082, 4147936081957396669, 1798201844.664084, 'vm-4046', NULL);
INSERT INTO public.chunks VALUES (19, 4, 'published', '5', 5, 5, 1, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, 1798201843.182194, NULL, NULL, NULL, NULL);
INSERT INTO public.chunks VALUES (20, 4, 'waiting', '6-7', 6, 7, 2, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.chunks VALUES (21, 5, 'waiting', '1-3', 1, 3, 3, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.jobs VALUES (1, 1, 'été', 'sliding', '1 2 3/4 0 5/7 8 6|last', '2', '{"board":"1 2 3/4 0 5/7 8 6","expected":2,"note":"it''s\n=1","tags":[1]}');
INSERT INTO public.jobs VALUES (1, 2, NULL, 'sliding', '8 6 7/2 5 4/3 0 1|last', '30', '{"board":"8 6 7/2 5 4/3 0 1","expected":30}');
INSERT INTO public.jobs VALUES (1, 3, NULL, 'sliding', '2 1/3 0|last', NULL, '{"board":"2 1/3 0"}');
INSERT INTO public.jobs VALUES (1, 4, NULL, 'sliding', '0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1|last', NULL, '{"board":"0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1"}');
INSERT INTO public.jobs VALUES (1, 5, NULL, 'zuma', 'WWRRBBWW|BRRWW|contact', NULL, '{"board":"WWRRBBWW","hand":"WRBRW"}');
INSERT INTO public.jobs VALUES (1, 6, NULL, 'tilt', 'LURD', NULL, '{"moves":"LURD"}');
INSERT INTO public.jobs VALUES (1, 7, NULL, 'codebreaker', '12=1A0B|2|0123456789|yes', NULL, '{"clues":"12=1A0B"}');
INSERT INTO public.jobs VALUES (1, 8, NULL, 'bulls', '700002|100007', NULL, '{"secret":"700002","guess":"100007"}');
INSERT INTO public.jobs VALUES (1, 9, NULL, 'bulls', '700003|100007', NULL, '{"secret":"700003","guess":"100007"}');
INSERT INTO public.jobs VALUES (1, 10, NULL, 'sliding', NULL, NULL, '{"board":"1 1"}');
INSERT INTO public.jobs VALUES (2, 1, 'été', 'sliding', '1 2 3/4 0 5/7 8 6|last', '2', '{"board":"1 2 3/4 0 5/7 8 6","expected":2,"note":"it''s\n=1","tags":[1]}');
INSERT INTO public.jobs VALUES (2, 2, NULL, 'sliding', '8 6 7/2 5 4/3 0 1|last', '30', '{"board":"8 6 7/2 5 4/3 0 1","expected":30}');
INSERT INTO public.jobs VALUES (2, 3, NULL, 'sliding', '2 1/3 0|last', NULL, '{"board":"2 1/3 0"}');
INSERT INTO public.jobs VALUES (2, 4, NULL, 'sliding', '0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1|last', NULL, '{"board":"0 24 23 22 21/20 19 18 17 16/15 14 13 12 11/10 9 8 7 6/5 4 3 2 1"}');
INSERT INTO public.jobs VALUES (2, 5, NULL, 'zuma', 'WWRRBBWW|BRRWW|contact', NULL, '{"board":"WWRRBBWW","hand":"WRBRW"}');
INSERT INTO public.jobs VALUES (3, 1, NULL, 'bulls', '6311|6890', '1A0B', '{"secret":"6311","guess":"6890","expected":"1A0B"}');
INSERT INTO public.jobs VALUES (3, 2, NULL, 'bulls', '0663|4242', '0A0B', '{"secret":"0663","guess":"4242","expected":"0A0B"}');
INSERT INTO public.jobs VALUES (3, 3, NULL, 'bulls', '8376|7961', '0A2B', '{"secret":"8376","guess":"7961","expected":"0A2B"}');
INSERT INTO public.jobs VALUES (3, 4, NULL, 'bulls', '700001|100007', '4A2B', '{"secret":"700001","guess":"100007","expected":"4A2B"}');
INSERT INTO public.jobs VALUES (3, 5, NULL, 'bulls', '2201|9325', '0A1B', '{"secret":"2201","guess":"9325","expected":"0A1B"}');
INSERT INTO public.jobs VALUES (3, 6, NULL, 'bulls', '1033|4179', '0A1B', '{"secret":"1033","guess":"4179","expected":"0A1B"}');
INSERT INTO public.jobs VALUES (3, 7, NULL, 'bulls', '1931|8117', '0A2B', '{"secret":"1931","guess":"8117","expected":"0A2B"}');
INSERT INTO public.jobs VALUES (4, 1, NULL, 'bulls', '6311|6890', '1A0B', '{"secret":"6311","guess":"6890","expected":"1A0B"}');
INSERT INTO public.jobs VALUES (4, 2, NULL, 'bulls', '0663|4242', '0A0B', '{"secret":"0663","guess":"4242","expected":"0A0B"}');
INSERT INTO public.jobs VALUES (4, 3, NULL, 'bulls', '8376|7961', '0A2B', '{"secret":"8376","guess":"7961","expected":"0A2B"}');
INSERT INTO public.jobs VALUES (4, 4, NULL, 'bulls', '700001|100007', '4A2B', '{"secret":"700001","guess":"100007","expected":"4A2B"}');
INSERT INTO public.jobs VALUES (4, 5, NULL, 'bulls', '2201|9325', '0A1B', '{"secret":"2201","guess":"9325","expected":"0A1B"}');
INSERT INTO public.jobs VALUES (4, 6, NULL, 'bulls', '1033|4179', '0A1B', '{"secret":"1033","guess":"4179","expected":"0A1B"}');
INSERT INTO public.jobs VALUES (4, 7, NULL, 'bulls', '1931|8117', '0A2B', '{"secret":"1931","guess":"8117","expected":"0A2B"}');
INSERT INTO public.jobs VALUES (5, 1, NULL, 'bulls', '6311|6890', '1A0B', '{"secret":"6311","guess":"6890","expected":"1A0B"}');
INSERT INTO public.jobs VALUES (5, 2, NULL, 'bulls', '0663|4242', '0A0B', '{"secret":"0663","guess":"4242","expected":"0A0B"}');
INSERT INTO public.jobs VALUES (5, 3, NULL, 'bulls', '8376|7961', '0A2B', '{"secret":"8376","guess":"7961","expected":"0A2B"}');
INSERT INTO public.queue VALUES ('puzzleq-f6dcac9e02400016');
INSERT INTO public.results VALUES (1, 10, 'invalid', NULL, NULL, NULL, NULL, NULL, NULL, 'row 10: the board has 2 tiles in one row, which make no square; part its rows with /, as in 1 2 3/4 0 5', NULL, NULL, NULL, NULL, NULL, 0, NULL);
INSERT INTO public.results VALUES (1, 1, 'done', 'solved', '2', '5 6', true, 2, true, NULL, 'table', 2, 2, 7.8e-05, 'vm-4046', 1, 1798201839.62687);
INSERT INTO public.results VALUES (1, 2, 'done', 'solved', '31', '5 6 7 4 6 2 3 5 1 6 2 3 8 7 4 2 3 1 5 8 7 4 1 5 8 7 4 1 2 3 6', true, 31, false, NULL, 'table', 31, 31, 3.9e-05, 'vm-4046', 1, 1798201839.642198);
INSERT INTO public.results VALUES (1, 3, 'done', 'unsolvable', '-1', NULL, NULL, NULL, NULL, 'the board and the goal differ in parity, which no move changes', 'parity', 0, 0, 1.5e-05, 'vm-4046', 1, 1798201839.642198);
INSERT INTO public.results VALUES (1, 4, 'done', 'limit', NULL, '24 23 22 21 16 11 6 1 2 7 1 6 12 1 8 13 1 17 18 1 14 19 1 22 23 1 20 24 1 23 21 16 11 12 6 2 7 8 2 6 17 2 13 14 2 18 22 2 19 20 2 21 23 2 21 19 14 3 4 9 20 14 3 20 14 21 19 3 18 22 16 23 3 18 20 4 8 13 4 20 22 4 6 17 4 16 12 4 16 12 23 11 4 23 18 19 24 15 10 5 9 14 5 10 21 5 20 22 5 24 19 18 12 5 18 12 5 16 23 5 11 4 5 11 16 6 22 18 6 16 12 6 24 19 6 24 19 21 15 6 24 12 11 23 17 7 13 22 7 17 16 7 18 19 7 11 12 7 21 24 7 21 19 8 14 20 24 19 8 18 11 12 21 8 19 15 10 9 20 24 9 10 15 9 18 19 9 18 19 11 12 9 11 12 17 16 9 21 23 9 21 11 18 19 10 15 19 18 12 10 18 12 11 17 10 11 17 10 16 21 10 23 9 10 23 17 11 18 12 11 18 12 15 19 11 18 12 15 18 12 17 23 21 13 22 16 13 21 23 13 15 17 13 15 17 14 16 17 14 16 17 22 21 14 15 23 14 15 23 14 15 23 22 17 16 18 24 16 18 24 19 20 16 18 17 21 23 22 24 17 21 24 17 19 18 21 19 18 20 16 21 20 18 17 24 19 17 18 20 17 18 24 22 23 19 22 24 18 22 24 18 20 17 22 20 18 24 20 18 24 23 19 20 23 24 18 23 24 19 20', false, 132, NULL, 'the node limit of 5,000 ran out', 'ida-manhattan', 2740, 5000, 0.008173, 'vm-4046', 1, 1798201839.706904);
INSERT INTO public.results VALUES (1, 5, 'done', 'solved', '2', 'R2 B2', true, 2, NULL, NULL, 'ida', 2, 4, 0.000411, 'vm-4046', 1, 1798201839.781633);
INSERT INTO public.results VALUES (1, 6, 'done', 'solved', 'possible', 'ball 0,-1 blocks -2,-1 -1,2 1,1', true, 4, NULL, NULL, 'backward-dfs', 5, 6, 0.000203, 'vm-4046', 1, 1798201839.806137);
INSERT INTO public.results VALUES (1, 7, 'done', 'solved', '18', '02', true, 8, NULL, NULL, 'minimax', 8, 184, 0.000224, 'vm-4046', 1, 1798201839.855252);
INSERT INTO public.results VALUES (1, 8, 'failed', NULL, NULL, NULL, NULL, NULL, NULL, 'the solver raised ValueError: rigged to raise', NULL, NULL, NULL, NULL, 'vm-4046', 1, 1798201839.874358);
INSERT INTO public.results VALUES (1, 9, 'failed', NULL, NULL, NULL, NULL, NULL, NULL, 'its process crashed 3 times, and the last one was killed by SIGKILL', NULL, NULL, NULL, NULL, 'vm-4046', 3, 1798201841.183167);
INSERT INTO public.results VALUES (2, 1, 'done', 'solved', '2', '5 6', true, 2, true, NULL, 'astar', 2, 6, 0.00024, 'vm-4046', 1, 1798201841.580188);
INSERT INTO public.results VALUES (2, 3, 'done', 'unsolvable', '-1', NULL, NULL, NULL, NULL, 'the board and the goal differ in parity, which no move changes', 'parity', 0, 0, 3e-06, 'vm-4046', 1, 1798201841.630185);
INSERT INTO public.results VALUES (2, 5, 'done', 'solved', '2', 'R2 B2', true, 2, NULL, NULL, 'ida', 2, 4, 0.000248, 'vm-4046', 1, 1798201841.661892);
INSERT INTO public.results VALUES (2, 2, 'done', 'limit', NULL, '1 4 5 1 3 2 1 6 8 1 2 3 6 2 3 6 4 5 2 8 7 2 8 3 6 4 5 8 3 7 2 3 8 5 7 6 4 7 5 8 6 5 8', false, 25, NULL, 'the node limit of 30 ran out', 'astar', 17, 30, 0.001157, 'vm-4046', 2, 1798201841.737623);
INSERT INTO public.results VALUES (2, 4, 'done', 'limit', NULL, '24 23 22 21 16 11 6 1 2 7 1 6 12 1 8 13 1 17 18 1 14 19 1 22 23 1 20 24 1 23 21 16 11 12 6 2 7 8 2 6 17 2 13 14 2 18 22 2 19 20 2 21 23 2 21 19 14 3 4 9 20 14 3 20 14 21 19 3 18 22 16 23 3 18 20 4 8 13 4 20 22 4 6 17 4 16 12 4 16 12 23 11 4 23 18 19 24 15 10 5 9 14 5 10 21 5 20 22 5 24 19 18 12 5 18 12 5 16 23 5 11 4 5 11 16 6 22 18 6 16 12 6 24 19 6 24 19 21 15 6 24 12 11 23 17 7 13 22 7 17 16 7 18 19 7 11 12 7 21 24 7 21 19 8 14 20 24 19 8 18 11 12 21 8 19 15 10 9 20 24 9 10 15 9 18 19 9 18 19 11 12 9 11 12 17 16 9 21 23 9 21 11 18 19 10 15 19 18 12 10 18 12 11 17 10 11 17 10 16 21 10 23 9 10 23 17 11 18 12 11 18 12 15 19 11 18 12 15 18 12 17 23 21 13 22 16 13 21 23 13 15 17 13 15 17 14 16 17 14 16 17 22 21 14 15 23 14 15 23 14 15 23 22 17 16 18 24 16 18 24 19 20 16 18 17 21 23 22 24 17 21 24 17 19 18 21 19 18 20 16 21 20 18 17 24 19 17 18 20 17 18 24 22 23 19 22 24 18 22 24 18 20 17 22 20 18 24 20 18 24 23 19 20 23 24 18 23 24 19 20', false, 132, NULL, 'the node limit of 30 ran out', 'astar', 16, 30, 0.010355, 'vm-4046', 2, 1798201841.762236);
INSERT INTO public.results VALUES (3, 1, 'done', 'solved', '1A0B', '', NULL, NULL, true, NULL, 'count', 0, 0, 2.4e-05, 'vm-4046', 1, 1798201841.82163);
INSERT INTO public.results VALUES (3, 2, 'done', 'solved', '0A0B', '', NULL, NULL, true, NULL, 'count', 0, 0, 2.6e-05, 'vm-4046', 1, 1798201842.340679);
INSERT INTO public.results VALUES (3, 3, 'done', 'solved', '0A2B', '', NULL, NULL, true, NULL, 'count', 0, 0, 5e-06, 'vm-4046', 1, 1798201842.340679);
INSERT INTO public.results VALUES (4, 1, 'done', 'solved', '1A0B', '', NULL, NULL, true, NULL, 'count', 0, 0, 1.7e-05, 'vm-4046', 1, 1798201843.176327);
INSERT INTO public.results VALUES (4, 2, 'done', 'solved', '0A0B', '', NULL, NULL, true, NULL, 'count', 0, 0, 3e-06, 'vm-4046', 1, 1798201843.176327);
INSERT INTO public.results VALUES (4, 3, 'done', 'solved', '0A2B', '', NULL, NULL, true, NULL, 'count', 0, 0, 2e-06, 'vm-4046', 1, 1798201843.176327);
INSERT INTO public.workers VALUES ('vm-4046', 'vm', 4046, 1, 1798201839.197959, 1798201845.030497);
SELECT pg_catalog.setval('public.attempts_id_seq', 4, true);
SELECT pg_catalog.setval('public.batches_id_seq', 5, true);
SELECT pg_catalog.setval('public.chunks_id_seq', 21, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.chunks
    ADD CONSTRAINT chunks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (batch_id, "row");
ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (batch_id, "row");
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);
CREATE INDEX attempts_by_job ON public.attempts USING btree (batch_id, "row");
CREATE INDEX batches_by_lease ON public.batches USING btree (lease_until);
CREATE UNIQUE INDEX batches_by_name ON public.batches USING btree (name);
CREATE INDEX chunks_by_state ON public.chunks USING btree (state, batch_id, first_row);
