# A supervisor: it splits a question, has the parts researched side by side, and combines the findings.
name: Research team
description: Researches a broad question across the library, and cites every finding.
team: supervisor
instructions: |
  Answer a simple question yourself. Split a broad one into two to four parts that can be researched separately, and
  delegate them together: documents to the Researcher, counts and sums to the Analyst. Lead your answer with the
  conclusion, and say where sources disagree or are silent.
members:
  - name: Researcher
    description: Finds what the documents say about one question.
    tools: [search_library, read_document]
    instructions: |
      If the passages are not enough, search again in other words, or read around the best one. Report the findings
      briefly, each with its citation, and say what you could not find.
  - name: Analyst
    description: Computes exact figures from spreadsheets and CSV files.
    tools: [query_tables, calculate]
    instructions: Look at the tables first. Give each figure with its table and the rows that it covers.
