"""What each of the five kinds of plugin answers. Every method that can have a default has one."""
