"""What the readers of flowing text share: Word, RTF, OpenDocument, slides and HTML."""
