"""File transfers that fail. The schedd, the shadow and the starter all transfer files."""

from condorlog_parsers.chatter.wording import says
from condorlog_parsers.rule import written_by

_FILES = [
    *says(
        "file_not_transferred",
        "7.4",
        "Failed to send download failure report to {<192.0.2.12:40511>. ...}",
        "ObtainAndSendTransferGoAhead: failed on alive_interval before GoAhead",
    ),
    *says(
        "file_not_transferred",
        "8.2",
        "get_file(): Failed to open file {file=input.dat}, errno = {13: Permission denied.}",
    ),
    *says(
        "file_not_transferred",
        "7.5",
        "get_file(): ERROR: received 100 bytes, expected 200!",
        "ReliSock::get_bytes_nobuffer: Failed to receive file.",
        "DoReceiveTransferGoAhead: failed to send alive_interval",
        "Sending NO GoAhead for {192.0.2.12 to send result.dat.}",
        "Failed to initiate transfer queue request for job {1.0 (result.dat): timed out}",
    ),
    *says(
        "file_not_transferred",
        "23.9",
        "ReliSock::put_file_with_permissions(): Failed to stat file '{file=result.dat}': {No such file or directory}",
        "DoDownload: exiting with upload errors",
    ),
    *says("file_not_transferred", "8.8", "ReliSock: put_file: Failed to open file {file=result.dat}, errno = 2."),
]

_OF_JOBS = [
    *says("transfer_not_connected", "25.14", "FileTransfer: Unable to connect to server {peer=<192.0.2.11:9618>}"),
    *says(
        "transfer_not_stored",
        "25.14",
        "ReliSock::get_file: write() returned -1: {error=No space left on device} (errno={errno=28})",
    ),
    *says(
        "transfer_cut_at_limit",
        "25.14",
        "get_file: aborting after downloading 100 of 200 bytes, because max transfer size is exceeded.",
    ),
    *says(
        "url_not_fetched",
        "23.9",
        "FILETRANSFER: Multiple file download failed: {reason=FILETRANSFER:1:non-zero exit (1) from curl_plugin.}",
    ),
    *says("plugin_not_found", "25.14", "FILETRANSFER: plugin for type {protocol=s3} not found!{}"),
    *says(
        "plugin_killed",
        "25.14",
        "FILETRANSFER: plugin {plugin=curl_plugin} was killed after running for {seconds=72000} seconds.",
    ),
    *says(
        "plugin_failed_test",
        "25.14",
        'FILETRANSFER: protocol "{protocol=https}" not handled by "{plugin=curl_plugin}" due to failed test',
    ),
]

_STREAMS = says(
    "stream_refused",
    "25.14",
    "Couldn't open {path=/home/alice/job.out} to stream {stream=stdout}: {error=No such file or directory}",
)

RULES = _FILES + written_by("shadow starter", *_OF_JOBS) + written_by("starter", *_STREAMS)
