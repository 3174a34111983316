"""All that goes out to a person or a file.

`export/`, `report/` and `compare/` each make one sort of document, in several formats. The modules
here are what they share with each other, the commands and the dashboard.
"""
