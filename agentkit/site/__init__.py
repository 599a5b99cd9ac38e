"""The course as a static website, on which the notebooks run in the reader's browser."""
