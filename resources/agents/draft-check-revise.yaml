# A graph: two checks run side by side, and the draft is revised until both pass, twice at most.
name: Draft, check, revise
description: Writes a text from the library, checks its facts and wording, and revises it.
team: graph
members:
  - name: Writer
    tools: [search_library, read_document]
    instructions: Write what is asked, with a citation for each fact from the files. Reply with the text alone.
  - name: Fact checker
    tools: [search_library, calculate]
    instructions: Check each claim and figure against the passages. Reply OK, or FIX and a list of what is wrong.
  - name: Editor
    collections: []
    instructions: Judge only whether the text is clear and does what was asked. Reply OK, or FIX and up to three changes.
graph:
  start: draft
  state:
    reviews: messages
  nodes:
    draft: {agent: Writer, task: "{{history}}\n\n{{input}}", output: text}
    facts: {agent: Fact checker, task: "{{text}}", output: reviews}
    wording: {agent: Editor, task: "Request: {{input}}\n\nText: {{text}}", output: reviews}
    revise: {agent: Writer, task: "{{input}}\n\nRevise this draft:\n{{text}}\n\nReviews:\n{{reviews}}", output: text}
  edges:
    - {from: draft, to: [facts, wording]}
    - {from: [facts, wording], to: revise, when: {key: reviews, contains: FIX}, limit: 2}
    - {from: revise, to: [facts, wording]}
  answer: "{{text}}"
