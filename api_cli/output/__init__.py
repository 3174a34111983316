"""All that goes out: exports, reports, comparisons, drawings and messages."""
