"""The geometry of pages, whatever their format: `pieces.Page` goes into `page.page_blocks`, and blocks come out."""
