"""XferStatsLog: one line for each transfer of a sandbox."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

RULES = written_by(
    "transfer_stats",
    *says(
        "transfer_statistics",
        "23.9",
        "File Transfer {Upload|Download}: JobId: {job_id=1.0} files: {files=1} bytes: {bytes=43432} seconds: {seconds=0.01} dest: {192.0.2.11 rto: 204000}",
    ),
    *says(
        "transfer_statistics",
        "8.8",
        "(peer stats from starter): File Transfer {Upload|Download}: JobId: {job_id=1.0} files: {files=1} bytes: {bytes=43432} seconds: {seconds=0.01} dest: {192.0.2.11 rto: 204000}",
    ),
)
