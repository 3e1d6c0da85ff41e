"""The report and the participants' pages."""
