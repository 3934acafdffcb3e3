"""What a PDF page says beyond its plain characters. `pdf_text` puts these steps together."""
