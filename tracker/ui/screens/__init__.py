"""What the keys open: pages, menus and forms."""
