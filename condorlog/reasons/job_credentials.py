"""The tokens, Kerberos tickets or X.509 proxy that a job asks for do not reach its sandbox."""

from condorlog.model import commands as c
from condorlog.model.causes import Severity
from condorlog.model.clues import said
from condorlog.model.steps import ADMIN, OWNER, Step
from condorlog.reasons import samples as s
from condorlog.reasons.reason import Alone, Reason
from condorlog.reasons.starters import NOT_RUN, THEN_RELEASE, UNTOLD
from condorlog_parsers.samples import SLOT1

_OAUTH = c.settings("schedd", "SEC_CREDENTIAL_DIRECTORY_OAUTH")
_EVICTED = f"Job 1.0 is being evicted from {SLOT1}"

REASONS = [
    Reason("job_token_unreadable", NOT_RUN, OWNER, instead_of=UNTOLD,
        when=said("job_token_unreadable"),
        says="the job's token {path} cannot be read on the submit host",
        steps=[Step("Fetch the token again. Submitting a job that asks for it does so."),
               Step("Check that the OAuth credmon runs on {schedd}, and writes to this directory:", _OAUTH, who=ADMIN),
               THEN_RELEASE],
        sample=s.shadow("CONDOR_getcreds: ERROR reading contents of /var/lib/condor/oauth/alice/box.use", _EVICTED)),
    Reason("job_tokens_not_stored", NOT_RUN, ADMIN, instead_of=UNTOLD,
        when=said("job_tokens_not_stored"),
        says="the job needs OAuth tokens, and the submit host has no directory for them",
        steps=[Step("Set up the OAuth credmon on {schedd}, with this setting:", _OAUTH), THEN_RELEASE],
        sample=s.shadow("ERROR: CONDOR_getcreds doesn't have SEC_CREDENTIAL_DIRECTORY_OAUTH defined.", _EVICTED)),
    Reason("job_tokens_need_encryption", NOT_RUN, ADMIN, instead_of=UNTOLD,
        when=said("credentials_need_encryption"),
        says="the job's tokens are not sent, because the connection to the shadow is not encrypted",
        steps=[Step("Turn encryption on, on both hosts.", c.settings("startd", "SEC_DEFAULT_ENCRYPTION"),
                    c.settings("schedd", "SEC_DEFAULT_ENCRYPTION")), THEN_RELEASE],
        sample=s.starter("ERROR: Can't do CONDOR_getcreds, syscall_sock not encrypted", "Unable to start job.")),
    Reason("kerberos_not_stored", NOT_RUN, ADMIN,
        when=said("kerberos_not_stored"),
        says="the job needs Kerberos credentials, and the machine has no directory for them",
        steps=[Step("Set up the Kerberos credmon on {machine}, or keep such jobs off it.",
                    c.settings("startd", "SEC_CREDENTIAL_DIRECTORY_KRB")), THEN_RELEASE],
        sample=s.starter("ERROR: job has SendCredential=true but SEC_CREDENTIAL_DIRECTORY_KRB not defined!")),
    Reason("kerberos_ticket_not_made", NOT_RUN, ADMIN, instead_of=UNTOLD,
        when=said("ticket_not_made"),
        says="the machine's credmon made no Kerberos ticket for the job",
        steps=[Step("Check that the credmon runs on {machine}, and read its log.",
                    c.settings("startd", "CREDMON_KRB", "CREDD_POLLING_TIMEOUT")), THEN_RELEASE],
        sample=s.starter("CREDMON: credmon failed to produce file : /var/lib/condor/krb/alice.cc", "Unable to start job.")),
    Reason("proxy_not_renewed", "daemon_fault", ADMIN,
        alone=Alone(Severity.warning, headline="The X.509 proxy of job {job_id} was not renewed", blocks_jobs=False),
        when=said("proxy_not_renewed"),
        says="the schedd could not store or read the new one",
        more="The job keeps its old proxy, and can be held or fail when that expires.",
        steps=[Step("Check the owner and mode of the job's directory in the spool, and that the disk has room. The lines "
                    "just before this one give the system's error.", c.settings("schedd", "SPOOL"))],
        sample=s.schedd("Refresh GSI cred for job 1.0 failed")),
    Reason("proxy_unreadable", "daemon_fault", OWNER,
        alone=Alone(Severity.note, headline="A job's X.509 proxy could not be used", blocks_jobs=False),
        when=said("proxy_unreadable"),
        says='it could not be read ("{error}")',
        steps=[Step("Check that the file named by the job's x509userproxy exists, belongs to the job's owner, and has "
                    "not expired.")],
        sample=s.schedd("Failed to read job proxy: unable to read proxy file")),
]  # fmt: skip
