"""Small building blocks for plugins. Each works the same compiled and plain."""
