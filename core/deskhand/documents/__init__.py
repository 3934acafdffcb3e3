"""Reading files: every format as blocks of text, and pages as pictures.

To add a format, write its reader in `readers/` and give it a line in `formats.FORMATS`.
"""
