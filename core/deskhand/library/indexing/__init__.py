"""Keeping a collection in step with its folders: text first, then OCR and vectors."""
