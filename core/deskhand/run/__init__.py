"""What every layer is handed while an agent runs: a frozen context, and the recorder of its turn."""
