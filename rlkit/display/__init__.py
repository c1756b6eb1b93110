"""What people look at: verdicts, tables, pictures and reports."""
