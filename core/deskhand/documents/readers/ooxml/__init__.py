"""Word and PowerPoint files, and the drawings that both contain."""
