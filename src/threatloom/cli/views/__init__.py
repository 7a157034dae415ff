"""Results laid out for people. Imported only by the command that needs one."""
