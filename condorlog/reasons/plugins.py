"""A file transfer plugin cannot fetch or store a URL. HTCondor holds the job for that, or lets it try again."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import Condition, said
from condorlog.model.codes import Errno, PluginFault
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.hold_conditions import RELEASE_IF_HELD, coded, worded
from condorlog.reasons.reason import Alone, Reason
from condorlog.reasons.transfer import TRANSFER

_CAUSES, _MISTAKEN = "starter_failed job_held", "evicted unknown shadow_exception"
_URL = "the URL[ {protocol}://{place}]"
_INPUT = "Transfer input files failure at execution point slot1@ep1.example.org"
_BROKEN = PluginFault.NOT_OPERATIONAL, PluginFault.EXEC_FAILED, PluginFault.NO_RESULT_REPORTED


def _url(error: Condition) -> Condition:
    return worded(error & said("url_failed"), *TRANSFER)


def _subcode(*subcodes: int) -> Condition:
    stopped = said("vacate_reason", code=TRANSFER, subcode=subcodes) | said("transfer_error", hold_subcode=subcodes)
    return coded(*TRANSFER, subcode=subcodes) | stopped


def _sample(error: str) -> s.Sample:
    url = "https://data.example.org/in.dat"
    return s.held(13, 256, f"{_INPUT} using protocol https. Details: {error} ( URL file = {url} )|")


_PLUGINS = [
    Reason("no_plugin_for_url", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=worded(said("no_plugin", "plugin_not_found"), *TRANSFER) | _subcode(PluginFault.NOT_FOUND),
        says="the machine has no file transfer plugin for its[ {protocol}://] URL",
        steps=[Step("Check the start of the URL for a typing error. Or bring a plugin with transfer_plugins. These are "
                    "the kinds of URL that each slot knows:", c.slots("HasFileTransferPluginMethods")),
               Step("Or install the plugin on {machine}.", c.settings("startd", "FILETRANSFER_PLUGINS"), who=ADMIN),
               RELEASE_IF_HELD],
        sample=s.held(13, 0, f"{_INPUT}. Details: FILETRANSFER:1:FILETRANSFER: plugin for type s4 not found!")),
    Reason("plugin_timed_out", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=worded(said("plugin_timed_out", "plugin_killed"), *TRANSFER) | coded(*TRANSFER, subcode=Errno.ETIME),
        says="a file transfer plugin timed out[ after {seconds} seconds]",
        steps=[Step("Check that the URL's server answers, and how fast."),
               Step("If the transfer needs that long, raise the limit on {machine}.",
                    c.settings("startd", "MAX_FILE_TRANSFER_PLUGIN_LIFETIME"), who=ADMIN), RELEASE_IF_HELD],
        sample=s.held(13, 62, f"{_INPUT}. Details: File transfer plugin curl_plugin timed out after 600 seconds.")),
    Reason("plugin_broken", _CAUSES, ADMIN, instead_of=_MISTAKEN,
        when=worded(said("plugin_broken"), *TRANSFER) | _subcode(*_BROKEN),
        says="the file transfer plugin[ {plugin}] does not work on the machine",
        steps=[Step("Run the plugin by hand on {machine}, with -classad, as an ordinary user. If the job brings it in "
                    "transfer_plugins, it is for the job's owner to fix.", c.settings("startd", "FILETRANSFER_PLUGINS")),
               RELEASE_IF_HELD],
        sample=s.held(13, 0, f"{_INPUT}. Details: FILETRANSFER:1:plugin box_plugin is not operational")),
    Reason("plugin_failed_test", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, headline="A file transfer plugin[ on {its_host}] is not in use",
                    blocks_jobs=False, matters_afterwards=True),
        when=said("plugin_failed_test"),
        says="{plugin} failed its test, so jobs with {protocol}:// URLs do not run there",
        steps=[Step("Check on that machine that it can fetch the test URL:", c.local_settings("{protocol}_TEST_URL"))],
        sample=s.starter('FILETRANSFER: protocol "https" not handled by "curl_plugin" due to failed test')),
]  # fmt: skip

_URLS = [
    Reason("url_not_found", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=_url(said("url_status", status=(404, 410)) | said("url_absent") & ~said("url_status")),
        says=f"{_URL} was not found[ (HTTP {{status}})]",
        steps=[Step("If the URL is wrong, remove the job and submit it with the right one. Otherwise put the file there."),
               RELEASE_IF_HELD],
        sample=_sample("The requested URL returned error: 404")),
    Reason("url_forbidden", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=_url(said("url_status", status=(401, 403))),
        says=f"the server refused access to {_URL} (HTTP {{status}})",
        steps=[Step("Check that the job's token or signed URL has not expired, and that it covers that path."), RELEASE_IF_HELD],
        sample=_sample("The requested URL returned error: 403")),
    Reason("url_server_error", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=_url(said("url_status")),
        says=f"the server answered {_URL} with the error HTTP {{status}}",
        steps=[Step("Try the URL yourself. If it still fails, tell those who run the server."), RELEASE_IF_HELD],
        sample=_sample("The requested URL returned error: 503")),
    Reason("url_host_unknown", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=_url(said("url_unresolved")),
        says=f"the machine cannot resolve the host name of {_URL}",
        steps=[Step("Check the name for a typing error. If it is right, ask the administrator of {machine} to check its "
                    "DNS and proxy settings."), RELEASE_IF_HELD],
        sample=_sample("Could not resolve host: data.example.org")),
    Reason("url_certificate_refused", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=_url(said("url_untrusted")),
        says=f"the machine does not trust the certificate of {_URL}",
        steps=[Step("Check whether the server's certificate has expired. If not, ask the administrator of {machine} to "
                    "check its CA certificates and clock."), RELEASE_IF_HELD],
        sample=_sample("SSL certificate problem: certificate has expired")),
    Reason("url_cut_short", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=_url(said("url_cut_short")),
        says=f"only a part of {_URL} arrived",
        steps=[Step("Another try often works. If not, tell those who run the server or its cache that the file has the "
                    "wrong size."), RELEASE_IF_HELD],
        sample=_sample("transfer closed with 4096 bytes remaining to read")),
    Reason("url_timed_out", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=_url(said("url_stalled")),
        says=f"the transfer of {_URL} timed out",
        steps=[Step("Check that the server answers, and that no firewall drops connections to it from {machine}."), RELEASE_IF_HELD],
        sample=_sample("Aborted due to lack of progress")),
    Reason("url_unreachable", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=_url(said("url_not_connected")),
        says=f"the machine cannot connect to the server of {_URL}",
        steps=[Step("Check the URL's port, that the server runs, and that {machine} may reach it."), RELEASE_IF_HELD],
        sample=_sample("Failed to connect to data.example.org port 443: Connection refused")),
    Reason("url_failed", _CAUSES, OWNER, instead_of=_MISTAKEN,
        when=worded((said("url_failed") | said("url_not_fetched")) & ~said("file_not_read", "file_not_written"), *TRANSFER),
        says=f"{_URL} could not be transferred",
        steps=[Step("The quoted line has the plugin's own error. Try the URL yourself, with the job's credentials."), RELEASE_IF_HELD],
        sample=_sample("Unsupported proxy syntax")),
]  # fmt: skip

REASONS = _PLUGINS + _URLS
