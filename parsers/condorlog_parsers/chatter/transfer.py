"""File transfer, which the schedd, the shadow and the starter all do."""

from condorlog_parsers.chatter.wording import says

RULES = [
    *says(
        "transfer_trace",
        "23.9",
        "{entering|Entering} FileTransfer::{Init ...}",
        "DoUpload: exiting at 0",
        "DoUpload: Output URL plugins will not be run",
        "{DoUpload|ParseDataManifest}: Tag to use for data reuse: {alice@example.org}",
        "FILETRANSFER: {incoming|outgoing} file_command is 1{}",
        "FileTransfer: created {download|upload} transfer process with id 32",
        "FileTransfer::HandleCommands read transkey={1#...}",
        "Calling client FileTransfer handler function.",
        "Will upload output URL using single-file plugin.",
    ),
    *says(
        "transfer_trace",
        "8.8",
        "DoUpload: put_x509_delegation() returned 0",
        "DoDownload: get_x509_delegation() returned 0",
    ),
    *says("transfer_trace", "8.2", "FileTransfer::UploadFiles: sent TransKey={1#...}"),
    *says(
        "file_sent",
        "23.9",
        "DoUpload: sending file {file=input file.dat}",
        "put_file: going to send from filename {file=input file.dat}",
        "put_file: {Found file size 100|sending 100 bytes}",
        "ReliSock: put_file: sent 100 bytes",
        "ReliSock::put_file_with_permissions(): going to send permissions 100644",
    ),
    *says(
        "file_sent",
        "8.5",
        "Sending {changed file|new file|dynamically added output file} {result.dat, t: 1798195352}",
        "Skipping file {env, t: 1798195352}",
    ),
    *says("file_sent", "8.8", "Skipping x509up_u{1000}"),
    *says(
        "file_received",
        "8.5",
        "get_file(): going to write to filename {file=input file.dat}",
        "get_file: {Receiving 100 bytes|wrote 100 bytes to file}",
        "ReliSock::get_file_with_permissions(): going to set permissions 644",
    ),
    *says("file_received", "23.9", "get_file(): consumed 0 bytes of file transmission"),
    *says(
        "file_remapped",
        "7.9",
        "REMAP: 0: {_condor_stdout ...}",
        "REMAP: {begin with rules:|res is} {1 -> job.out !}",
        "Remapped downloaded file from {_condor_stdout} to {job output}",
    ),
    *says(
        "transfer_go_ahead",
        "23.9",
        "Sending GoAhead for {192.0.2.12} to {receive input.dat and all further files.}",
        "Received GoAhead from peer to {send input.dat and all further files.}",
        "Not entering transfer queue because sandbox (43432) is too small (<= 104857600).",
    ),
    *says("transfer_go_ahead", "8.8", "Still waiting for GoAhead for {input.dat. ...}"),
    *says("transfer_exit_info", "23.9", "Transfer exit info: Success = {success=True} | {Error[0.0] = ''}"),
    *says(
        "transfer_plugin",
        "8.5",
        'FILETRANSFER: protocol "{protocol=http}" handled by "{/usr/libexec/condor/curl_plugin}"',
    ),
    *says(
        "transfer_plugin_unusable",
        "25.13",
        "FILETRANSFER: Failed to execute {example_plugin -classad: No such file or directory skipping}",
        "WARNING: Initializing plugins returned: {FILETRANSFER:1:Failed to execute example_plugin}",
    ),
    *says(
        "transfer_plugin_unusable",
        "8.8",
        'FILETRANSFER: failed to add plugin {"example_plugin" because: no output}',
        'FILETRANSFER: "{example_plugin -classad}" did not produce any output, ignoring',
    ),
]
