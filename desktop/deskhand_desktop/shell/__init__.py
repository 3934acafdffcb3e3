"""What makes the window a desktop program: menus, the command palette, the tray, and its place on the screen."""
