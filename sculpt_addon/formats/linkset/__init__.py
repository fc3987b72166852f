"""Whole builds in the files of OpenSimulator and of viewers."""

IMPORT_SUFFIXES = (".oar", ".iar", ".oxp", ".xml", ".xml2", ".tgz", ".gz", ".tar")
EXPORT_SUFFIXES = (".oar", ".iar", ".xml")
