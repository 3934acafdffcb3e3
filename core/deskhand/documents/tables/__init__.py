"""One model of a table for every format. A reader fills a `grid.Grid`, which becomes a `model.Table`."""
