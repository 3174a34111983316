"""Reading puzzles from files as people keep them, and from dicts and frames. Every step streams.

    bytes     `sources` finds the files, and `decoding` unpacks them and makes text of them.
    records   `formats` picks a reader, which cuts the file into rows and *bare* records.
    fields    `headers` knows the names of columns, and `naming` names what bare records hold.
    puzzles   The `layout` of a header turns its rows into `jobs`, where `read_input` runs it all.

What no name or option says is guessed in `guesses`. `doubts` names the option that settles a doubt.
"""
