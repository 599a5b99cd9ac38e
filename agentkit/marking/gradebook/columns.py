"""The headings of our columns. They are never translated, so that imports keep working."""

FILE = "file"
STUDENT = "student"
TOTAL = "total"
OUT_OF = "out of"
EACH_OUT_OF = "each out of"
REMARKS = "remarks"
FEEDBACK = "feedback"
ROW_ID = "row id"
NOTES = "notes"  # It appears if the teacher types into a column that only we can fill.

GRADEBOOK_COLUMNS = (STUDENT, TOTAL, OUT_OF, EACH_OUT_OF, REMARKS, ROW_ID, NOTES)
SHEET_COLUMNS = (FILE, *GRADEBOOK_COLUMNS, FEEDBACK)


def mark_column(name: str) -> str:
    """Return the heading for an exercise or a question, which may itself be called `total`."""
    return f"{name} (points)" if name.casefold() in SHEET_COLUMNS else name


def comment_column(name: str) -> str:
    return f"{name} (comment)"
