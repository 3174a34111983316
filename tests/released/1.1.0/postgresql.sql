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
    job_seconds double precision,
    pace_since double precision,
    pace_jobs bigint DEFAULT '0'::bigint NOT NULL,
    crashes bigint DEFAULT '0'::bigint NOT NULL,
    worked_at double precision,
    priority integer DEFAULT 0 NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    owner text,
    order_key text,
    needs json DEFAULT '[]'::json NOT NULL,
    setups json DEFAULT '[]'::json NOT NULL,
    lane text,
    spent double precision DEFAULT '0'::double precision NOT NULL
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
    activity text,
    share double precision,
    turn json,
    piece json,
    profile text,
    charged_at double precision
);
CREATE SEQUENCE public.chunks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.chunks_id_seq OWNED BY public.chunks.id;
CREATE TABLE public.findings (
    batch_id bigint NOT NULL,
    "row" bigint NOT NULL,
    answer text,
    solution text,
    solution_cost bigint,
    lower_bound bigint
);
CREATE TABLE public.jobs (
    batch_id bigint NOT NULL,
    "row" bigint NOT NULL,
    label text,
    kind text,
    puzzle text,
    expected text,
    input text NOT NULL
);
CREATE TABLE public.puzzleq_version (
    version_num character varying(32) NOT NULL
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
    finished_at double precision,
    solution_cost bigint
);
CREATE TABLE public.shares (
    name text NOT NULL,
    spent double precision NOT NULL,
    clock double precision NOT NULL
);
CREATE TABLE public.tokens (
    name text NOT NULL,
    role text NOT NULL,
    digest text NOT NULL,
    created_at double precision NOT NULL
);
CREATE TABLE public.workers (
    name text NOT NULL,
    host text NOT NULL,
    pid integer NOT NULL,
    slots integer NOT NULL,
    started_at double precision NOT NULL,
    alive_until double precision NOT NULL,
    obstacle text,
    abilities json DEFAULT '[]'::json NOT NULL,
    profile text
);
ALTER TABLE ONLY public.attempts ALTER COLUMN id SET DEFAULT nextval('public.attempts_id_seq'::regclass);
ALTER TABLE ONLY public.batches ALTER COLUMN id SET DEFAULT nextval('public.batches_id_seq'::regclass);
ALTER TABLE ONLY public.chunks ALTER COLUMN id SET DEFAULT nextval('public.chunks_id_seq'::regclass);
INSERT INTO public.attempts VALUES (1, 1, 9, 'vm-18636', 1798228220.427101, 'crashed', 'its process was killed by SIGKILL', true);
INSERT INTO public.attempts VALUES (2, 1, 9, 'vm-18636', 1798228220.750906, 'crashed', 'its process was killed by SIGKILL', true);
INSERT INTO public.attempts VALUES (3, 2, 2, 'vm-18636', 1798228221.808926, 'limit', 'the node limit of 20 ran out', true);
INSERT INTO public.attempts VALUES (4, 2, 4, 'vm-18636', 1798228221.858796, 'limit', 'the node limit of 20 ran out', true);
INSERT INTO public.batches VALUES (1, 'mixed', 'ready', NULL, 'Client.submit', '1.1.0', '{"algorithm": "auto", "time_limit": 60.0, "node_limit": 5000}', '[]', '["sliding", "zuma", "tilt", "codebreaker", "bulls"]', '["board", "expected", "note", "tags", "hand", "moves", "clues", "secret", "guess"]', 10000, 10, 7, 2, 0, 1, 1, 1, 1798228219.34512, 1798228219.410904, 1798228221.324281, 0.00794307799969829, 1798228219.819691, 9, 0, 1798228220.204475, 0, false, NULL, NULL, '["bulls", "codebreaker", "sliding", "tilt", "zuma"]', '[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]', '[null, ["bulls", "codebreaker", "sliding", "tilt", "zuma"]]', 1.6634278297424316);
INSERT INTO public.batches VALUES (2, 'again', 'ready', NULL, 'Client.submit', '1.1.0', '{"algorithm": "astar", "time_limit": 60.0, "node_limit": 20}', '[{"algorithm": "astar", "time_limit": 60.0, "node_limit": 30}]', '["sliding", "zuma"]', '["board", "expected", "note", "tags", "hand"]', 10000, 5, 5, 0, 0, 0, 2, 0, 1798228221.372114, 1798228221.410721, 1798228222.205062, 0.007481356999960553, 1798228221.764236, 7, 0, 1798228222.209085, 0, false, NULL, NULL, '["sliding", "sliding/astar", "zuma"]', '[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]', '[null, ["sliding", "sliding/astar", "zuma"]]', 2.1380748748779297);
INSERT INTO public.batches VALUES (3, 'long', 'ready', NULL, 'Client.submit', '1.1.0', '{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}', '[]', '["sliding"]', '["board"]', 10000, 1, 0, 0, 0, 0, 0, 0, 1798228222.290444, 1798228222.338106, NULL, NULL, 1798228224.601808, 0, 0, 1798228224.628287, -1, true, 'lab', '["lab", "dc61371f1aab0bbef72b903e45d5b745"]', '["sliding", "sliding/ida-manhattan"]', '[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]', '["lab", ["sliding", "sliding/ida-manhattan"]]', 0.14570188522338867);
INSERT INTO public.batches VALUES (4, NULL, 'ready', NULL, 'Client.submit', '1.1.0', '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', '[]', '["bulls"]', '["secret", "guess", "expected"]', 10000, 7, 3, 0, 4, 0, 0, 0, 1798228225.035558, 1798228225.058861, 1798228225.612174, 0.2551621059999434, 1798228225.058862, 3, 0, 1798228225.616309, 0, false, NULL, NULL, '["bulls"]', '[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]', '[null, ["bulls"]]', 2.6615328788757324);
INSERT INTO public.batches VALUES (5, NULL, 'ready', NULL, 'Client.submit', '1.1.0', '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', '[]', '["bulls"]', '["secret", "guess", "expected"]', 10000, 7, 3, 0, 0, 0, 0, 0, 1798228225.63599, 1798228225.809177, 1798228226.325689, 0.17032651900005172, 1798228225.809178, 3, 0, 1798228226.332649, 0, false, NULL, NULL, '["bulls"]', '[{"version": "1.1.0", "cpu": "AMD EPYC", "solver": null}]', '[null, ["bulls"]]', 2.662141799926758);
INSERT INTO public.batches VALUES (6, 'queued', 'ready', NULL, 'Client.submit', '1.1.0', '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', '[]', '["bulls"]', '["secret", "guess", "expected"]', 10000, 3, 0, 0, 0, 0, 0, 0, 1798228226.38861, NULL, NULL, NULL, NULL, 0, 0, NULL, 0, false, NULL, NULL, '["bulls"]', '[]', '[null, ["bulls"]]', 0);
INSERT INTO public.chunks VALUES (14, 3, 'split', '1', 1, 1, 1, '{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL, NULL, '{"seconds": 1.885254, "expanded": 29082958, "generated": 55668807, "memo": null, "proves": 224, "share_left": 0.01627623747350524}', NULL, '1c634e3b', NULL);
INSERT INTO public.chunks VALUES (20, 3, 'waiting', '1', 1, 1, 0, '{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[[222, false, "eNpV0EkShCAMBdDWhe0CXDAokzJ4/zN2MyQpXVj1PlLkw8KEVM7G5H5Lp9cKlZN7OFoJ4cXLCHQu9xl6sEYwDrpwt61n76iwa+J50HIbYyiUgD9S9o5Ygh+uw20E9ulHC8ZK/p3mlbxuSLZ8ppmCkBy9KZDSA63hQYSGw3fJGDLd3zz6DlObVj4QobxpT65Q2Y+x9a3ql9Cw4Yp4/c528h/H8EY7"], 0.005426472551076317]', NULL, NULL);
INSERT INTO public.chunks VALUES (21, 3, 'waiting', '1', 1, 1, 0, '{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[[222, false, "eNpV0MsSwyAIBdB2YzZmo3kAaqLm/7+xNQqkXWTm3BEjYKzzC+GZy8d0hnUTlUz4+ETg8McDRg2C8zPrkAKkELddma4aNdQSxPfPSUONcpBLiMoa0/CZaRGVsCrrlXo1oJ8nY2exNa/3pKF1zXbWiNrHXGjgaXD4SruEokPDT7vD2sK9JC+U3gHbTWeZvF3oY4xn2+IosGT4zhq3x+2RL3nDRwE="], 0.005426472551076317]', NULL, NULL);
INSERT INTO public.chunks VALUES (16, 3, 'waiting', '1', 1, 1, 0, '{"algorithm": "ida-manhattan", "time_limit": 15.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[[222, false, "eNpd0dEOwiAMBVCnCdOETQO40cKAzf//RgUpdfOFnAuEtkFIpQ1CDBa0Ga/ny+0tjlv/G/djRorOTw/mMk/Nayr3OG3+d7K9lplCWt2TuXn3NdicSSGmWgnQjATn+QUohdCw84GnkCJYZrCqukgTE0LT6jyT2shDDn13ErIFKfqOnVfchdwmJSWHJguRGSJU0xh213l1BE0hE5nUeTFPZ+sfEBO6Ju49l7NKNmIilQvLBzFbTyI="], 0.005423292371352608]', '1c634e3b', NULL);
INSERT INTO public.chunks VALUES (23, 4, 'cancelled', '4', 4, 4, 1, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '1c634e3b', NULL);
INSERT INTO public.chunks VALUES (25, 4, 'cancelled', '5', 5, 5, 1, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.chunks VALUES (24, 4, 'cancelled', '6-7', 6, 7, 2, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.chunks VALUES (26, 5, 'running', '4', 4, 4, 1, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, 1798228225.808373, 3941372990407970399, 1798228227.808377, 'vm-18636', NULL, NULL, NULL, NULL, '1c634e3b', 1798228226.325689);
INSERT INTO public.chunks VALUES (27, 5, 'waiting', '5-7', 5, 7, 3, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.chunks VALUES (28, 6, 'waiting', '1-3', 1, 3, 3, '{"algorithm": "auto", "time_limit": 60.0, "node_limit": null}', 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.findings VALUES (3, 1, NULL, NULL, NULL, 222);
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
INSERT INTO public.jobs VALUES (3, 1, NULL, 'sliding', '0 35 34 33 32 31/30 29 28 27 26 25/24 23 22 21 20 19/18 17 16 15 14 13/12 11 10 9 8 7/6 5 4 3 2 1|last', NULL, '{"board":"0 35 34 33 32 31 30 29 28 27 26 25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1"}');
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
INSERT INTO public.jobs VALUES (5, 4, NULL, 'bulls', '700001|100007', '4A2B', '{"secret":"700001","guess":"100007","expected":"4A2B"}');
INSERT INTO public.jobs VALUES (5, 5, NULL, 'bulls', '2201|9325', '0A1B', '{"secret":"2201","guess":"9325","expected":"0A1B"}');
INSERT INTO public.jobs VALUES (5, 6, NULL, 'bulls', '1033|4179', '0A1B', '{"secret":"1033","guess":"4179","expected":"0A1B"}');
INSERT INTO public.jobs VALUES (5, 7, NULL, 'bulls', '1931|8117', '0A2B', '{"secret":"1931","guess":"8117","expected":"0A2B"}');
INSERT INTO public.jobs VALUES (6, 1, NULL, 'bulls', '6311|6890', '1A0B', '{"secret":"6311","guess":"6890","expected":"1A0B"}');
INSERT INTO public.jobs VALUES (6, 2, NULL, 'bulls', '0663|4242', '0A0B', '{"secret":"0663","guess":"4242","expected":"0A0B"}');
INSERT INTO public.jobs VALUES (6, 3, NULL, 'bulls', '8376|7961', '0A2B', '{"secret":"8376","guess":"7961","expected":"0A2B"}');
INSERT INTO public.puzzleq_version VALUES ('0003');
INSERT INTO public.queue VALUES ('puzzleq-772b17c9c2d3eb1e');
INSERT INTO public.results VALUES (1, 10, 'invalid', NULL, NULL, NULL, NULL, NULL, NULL, 'row 10: the board has 2 tiles in one row, which make no square; part its rows with /, as in 1 2 3/4 0 5', NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO public.results VALUES (1, 1, 'done', 'solved', '2', '5 6', true, 2, true, NULL, 'table', 2, 2, 6.7e-05, 'vm-18636', 1, 1798228219.864588, 2);
INSERT INTO public.results VALUES (1, 2, 'done', 'solved', '31', '5 6 7 4 6 2 3 5 1 6 2 3 8 7 4 2 3 1 5 8 7 4 1 5 8 7 4 1 2 3 6', true, 31, false, NULL, 'table', 31, 31, 5.8e-05, 'vm-18636', 1, 1798228219.910462, 31);
INSERT INTO public.results VALUES (1, 3, 'done', 'unsolvable', '-1', NULL, NULL, NULL, NULL, 'the board and the goal differ in parity, which no move changes', 'parity', 0, 0, 2.8e-05, 'vm-18636', 1, 1798228219.946318, NULL);
INSERT INTO public.results VALUES (1, 4, 'done', 'limit', NULL, '24 23 22 21 16 11 6 1 2 7 1 6 12 1 8 13 1 17 18 1 14 19 1 22 23 1 20 24 1 23 21 16 11 12 6 2 7 8 2 6 17 2 13 14 2 18 22 2 19 20 2 21 23 2 21 19 14 3 4 9 20 14 3 20 14 21 19 3 18 22 16 23 3 18 20 4 8 13 4 20 22 4 6 17 4 16 12 4 16 12 23 11 4 23 18 19 24 15 10 5 9 14 5 10 21 5 20 22 5 24 19 18 12 5 18 12 5 16 23 5 11 4 5 11 16 6 22 18 6 16 12 6 24 19 6 24 19 21 15 6 24 12 11 23 17 7 13 22 7 17 16 7 18 19 7 11 12 7 21 24 7 21 19 8 14 20 24 19 8 18 11 12 21 8 19 15 10 9 20 24 9 10 15 9 18 19 9 18 19 11 12 9 11 12 17 16 9 21 23 9 21 11 18 19 10 15 19 18 12 10 18 12 11 17 10 11 17 10 16 21 10 23 9 10 23 17 11 18 12 11 18 12 15 19 11 18 12 15 18 12 17 23 21 13 22 16 13 21 23 13 15 17 13 15 17 14 16 17 14 16 17 22 21 14 15 23 14 15 23 14 15 23 22 17 16 18 24 16 18 24 19 20 16 18 17 21 23 22 24 17 21 24 17 19 18 21 19 18 20 16 21 20 18 17 24 19 17 18 20 17 18 24 22 23 19 22 24 18 22 24 18 20 17 22 20 18 24 20 18 24 23 19 20 23 24 18 23 24 19 20', false, 128, NULL, 'the node limit of 5,000 ran out', 'beam', 2133, 5000, 0.015499, 'vm-18636', 1, 1798228220.004998, 340);
INSERT INTO public.results VALUES (1, 5, 'done', 'solved', '2', 'R2 B2', true, 2, NULL, NULL, 'ida', 2, 4, 0.000319, 'vm-18636', 1, 1798228220.078943, 2);
INSERT INTO public.results VALUES (1, 6, 'done', 'solved', 'possible', 'ball 0,-1 blocks -2,-1 -1,2 1,1', true, 4, NULL, NULL, 'backward-dfs', 5, 6, 0.000232, 'vm-18636', 1, 1798228220.115408, 4);
INSERT INTO public.results VALUES (1, 7, 'done', 'solved', '18', '02', true, 8, NULL, NULL, 'minimax', 8, 184, 0.000217, 'vm-18636', 1, 1798228220.168529, 8);
INSERT INTO public.results VALUES (1, 8, 'failed', NULL, NULL, NULL, NULL, NULL, NULL, 'the solver raised ValueError: rigged to raise', NULL, NULL, NULL, NULL, 'vm-18636', 1, 1798228220.201466, NULL);
INSERT INTO public.results VALUES (1, 9, 'failed', NULL, NULL, NULL, NULL, NULL, NULL, 'its process crashed 3 times, and the last one was killed by SIGKILL', NULL, NULL, NULL, NULL, 'vm-18636', 3, 1798228221.324281, NULL);
INSERT INTO public.results VALUES (2, 1, 'done', 'solved', '2', '5 6', true, 2, true, NULL, 'astar', 2, 6, 0.000347, 'vm-18636', 1, 1798228221.774789, 2);
INSERT INTO public.results VALUES (2, 3, 'done', 'unsolvable', '-1', NULL, NULL, NULL, NULL, 'the board and the goal differ in parity, which no move changes', 'parity', 0, 0, 5e-06, 'vm-18636', 1, 1798228221.858796, NULL);
INSERT INTO public.results VALUES (2, 5, 'done', 'solved', '2', 'R2 B2', true, 2, NULL, NULL, 'ida', 2, 4, 0.000315, 'vm-18636', 1, 1798228221.899039, 2);
INSERT INTO public.results VALUES (2, 2, 'done', 'limit', NULL, '1 4 5 1 3 2 1 6 8 1 2 3 6 2 3 6 4 5 2 8 7 2 8 3 6 4 5 8 3 7 2 3 8 5 7 6 4 7 5 8 6 5 8', false, 25, NULL, 'the node limit of 30 ran out', 'astar', 17, 30, 0.00099, 'vm-18636', 2, 1798228222.174929, 43);
INSERT INTO public.results VALUES (2, 4, 'done', 'limit', NULL, '24 23 22 21 16 11 6 1 2 7 1 6 12 1 8 13 1 17 18 1 14 19 1 22 23 1 20 24 1 23 21 16 11 12 6 2 7 8 2 6 17 2 13 14 2 18 22 2 19 20 2 21 23 2 21 19 14 3 4 9 20 14 3 20 14 21 19 3 18 22 16 23 3 18 20 4 8 13 4 20 22 4 6 17 4 16 12 4 16 12 23 11 4 23 18 19 24 15 10 5 9 14 5 10 21 5 20 22 5 24 19 18 12 5 18 12 5 16 23 5 11 4 5 11 16 6 22 18 6 16 12 6 24 19 6 24 19 21 15 6 24 12 11 23 17 7 13 22 7 17 16 7 18 19 7 11 12 7 21 24 7 21 19 8 14 20 24 19 8 18 11 12 21 8 19 15 10 9 20 24 9 10 15 9 18 19 9 18 19 11 12 9 11 12 17 16 9 21 23 9 21 11 18 19 10 15 19 18 12 10 18 12 11 17 10 11 17 10 16 21 10 23 9 10 23 17 11 18 12 11 18 12 15 19 11 18 12 15 18 12 17 23 21 13 22 16 13 21 23 13 15 17 13 15 17 14 16 17 14 16 17 22 21 14 15 23 14 15 23 14 15 23 22 17 16 18 24 16 18 24 19 20 16 18 17 21 23 22 24 17 21 24 17 19 18 21 19 18 20 16 21 20 18 17 24 19 17 18 20 17 18 24 22 23 19 22 24 18 22 24 18 20 17 22 20 18 24 20 18 24 23 19 20 23 24 18 23 24 19 20', false, 132, NULL, 'the node limit of 30 ran out', 'astar', 16, 30, 0.006652, 'vm-18636', 2, 1798228222.205062, 340);
INSERT INTO public.results VALUES (4, 1, 'done', 'solved', '1A0B', '', NULL, NULL, true, NULL, 'count', 0, 0, 2.5e-05, 'vm-18636', 1, 1798228225.080011, NULL);
INSERT INTO public.results VALUES (4, 2, 'done', 'solved', '0A0B', '', NULL, NULL, true, NULL, 'count', 0, 0, 3.4e-05, 'vm-18636', 1, 1798228225.612174, NULL);
INSERT INTO public.results VALUES (4, 3, 'done', 'solved', '0A2B', '', NULL, NULL, true, NULL, 'count', 0, 0, 7e-06, 'vm-18636', 1, 1798228225.612174, NULL);
INSERT INTO public.results VALUES (5, 1, 'done', 'solved', '1A0B', '', NULL, NULL, true, NULL, 'count', 0, 0, 2.6e-05, 'vm-18636', 1, 1798228226.325689, NULL);
INSERT INTO public.results VALUES (5, 2, 'done', 'solved', '0A0B', '', NULL, NULL, true, NULL, 'count', 0, 0, 2e-06, 'vm-18636', 1, 1798228226.325689, NULL);
INSERT INTO public.results VALUES (5, 3, 'done', 'solved', '0A2B', '', NULL, NULL, true, NULL, 'count', 0, 0, 2e-06, 'vm-18636', 1, 1798228226.325689, NULL);
INSERT INTO public.shares VALUES ('-1', 0, 3.1648881435394287);
INSERT INTO public.shares VALUES ('-1/lab', 3.3105900287628174, 3.1648881435394287);
INSERT INTO public.shares VALUES ('0', 0, 2.6767568588256836);
INSERT INTO public.shares VALUES ('0/', 3.1940689086914062, 2.144829750061035);
INSERT INTO public.tokens VALUES ('root', 'admin', '51d4edc0fb9d98238a99350618edc6d8a0d73f7ab6acc2a507f7ccbf659a8ea4', 1798228218.309301);
INSERT INTO public.tokens VALUES ('lab', 'submit', 'fbcd578880c2ca1c4be8266f952c157a0e30db241ab2bf61d6daa52336329274', 1798228218.31064);
INSERT INTO public.tokens VALUES ('club', 'submit', '846983dd8dc51b67b08a026a5ea9a9e05c25573bf9e8dea6610156f9017e1669', 1798228218.31181);
INSERT INTO public.tokens VALUES ('guest', 'read', 'e18cf5a4db65db019f01233dd6ec8dfe69fd23be6099adae330feee1f2dfd31e', 1798228218.312757);
INSERT INTO public.workers VALUES ('vm-18636', 'vm', 18636, 1, 1798228219.319495, 1798228227.855931, NULL, '["bulls", "codebreaker", "sliding", "sliding/astar", "sliding/beam", "sliding/bfs", "sliding/ida-manhattan", "sliding/ida-pdb", "sliding/table", "tilt", "zuma", "zuma/bfs", "zuma/brute", "zuma/ida"]', '1c634e3b');
SELECT pg_catalog.setval('public.attempts_id_seq', 4, true);
SELECT pg_catalog.setval('public.batches_id_seq', 6, true);
SELECT pg_catalog.setval('public.chunks_id_seq', 28, true);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.chunks
    ADD CONSTRAINT chunks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (batch_id, "row");
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (batch_id, "row");
ALTER TABLE ONLY public.puzzleq_version
    ADD CONSTRAINT puzzleq_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (batch_id, "row");
ALTER TABLE ONLY public.shares
    ADD CONSTRAINT shares_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);
CREATE INDEX attempts_by_job ON public.attempts USING btree (batch_id, "row");
CREATE UNIQUE INDEX batches_by_key ON public.batches USING btree (order_key);
CREATE INDEX batches_by_lease ON public.batches USING btree (lease_until);
CREATE UNIQUE INDEX batches_by_name ON public.batches USING btree (name);
CREATE INDEX chunks_by_state ON public.chunks USING btree (state, batch_id, first_row);
CREATE INDEX open_batches ON public.batches USING btree (priority, lane, spent, id) WHERE ((state = 'ready'::text) AND (NOT paused) AND (total > (((done + failed) + cancelled) + invalid)));
CREATE UNIQUE INDEX tokens_by_digest ON public.tokens USING btree (digest);
