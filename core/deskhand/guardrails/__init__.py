"""Finding things in text, and hiding them."""
