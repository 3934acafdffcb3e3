# A swarm: the members hand the conversation to each other, and whoever has it keeps it for the next message.
name: Front desk
description: Passes the conversation between a librarian, an analyst and a clerk.
team: swarm
members:
  - name: Librarian
    description: Answers questions from documents.
    tools: [search_library, read_document]
    skills: [compare-documents, action-items]
  - name: Analyst
    description: Counts, sums and reports from spreadsheets.
    tools: [query_tables, calculate]
    skills: [weekly-data-report]
    instructions: Take every figure from a tool.
  - name: Clerk
    description: Saves, edits, renames and sorts files.
    tools: [list_files, read_file, write_file, edit_file, move_file]
    skills: [tidy-folder]
    instructions: Read a file before you change it, and end by saying what you changed.
