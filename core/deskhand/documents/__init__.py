"""Reading files: every format as blocks of text, and pages as pictures."""
