"""The parts of report.py: from JSON files to results, plots, charts and the page."""
