"""Reading puzzles from files as people keep them, and from dicts and frames. Every step streams.

    bytes     `sources` finds the files, and `decoding` unpacks them and decodes them.
    records   `formats` picks a reader, which cuts the file into rows and *bare* records.
    fields    `headers` knows the names of columns, and `namer` names what bare records hold.
    puzzles   The `layout` of a header turns its rows into `jobs`, where `read_input` runs it all.

`guesses` infers what no name or option says. `doubts` warns of other likely readings.
"""
