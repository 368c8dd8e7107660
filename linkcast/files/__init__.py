"""Edge lists as people save them, and tables written for spreadsheets."""
