"""From the cells of a sheet or a CSV file to its tables and the text around them."""
