"""The fixed limits on a request. Those that an admin can set are in `ServerOptions`."""

BODY_MB = 1  # Of any request that is not an upload.
PASTED_BYTES = 16 << 20
SILENT_SECONDS = 60  # How long an upload or a download may stall.
TRANSFERS = 64  # Uploads at once, and as many downloads.
WAIT_SECONDS = 300
PAGE_ROWS = 1_000
COMPARED_BATCHES = 20
