"""What makes the window a desktop program: the command palette, the tray, notifications, and its place."""
