"""The timeline report: one HTML file that works offline."""

from condorlog.present.report.document import report_html

__all__ = ["report_html"]
