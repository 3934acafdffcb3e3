"""What a message needs: its kind, the question that it stands for, and the files that it is limited to."""
