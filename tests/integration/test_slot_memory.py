import gc

from puzzleq import Job, Worker
from puzzleq.models.store import workers
from puzzleq.models.store.dispatch import FIRST_CHUNK_JOBS, dispatch
from puzzleq.worker.chunk import ChunkRun
from puzzleq.worker.note import Note
from puzzleq.worker.outfit import Outfit
from tests.batches import quick


def test_a_saved_chunk_leaves_no_results_for_the_garbage_collector(default):
    database, outfit, note = default.database, Outfit(default.home), Note("here")
    batch = default.client.submit(quick(FIRST_CHUNK_JOBS))
    workers.report_alive(database, Worker("here", "host", 1, 1, 0, (), None, outfit.abilities))
    [message] = dispatch(database, outfit.abilities)

    def results_held():
        return sum(type(thing) is Job for thing in gc.get_objects())

    gc.collect()
    before = results_held()
    run = ChunkRun(database, outfit, note.start(message.chunk_id), note, lambda: None)
    run.run()
    assert default.client.status(batch).done > 0
    assert results_held() == before
