"""SchedAuditLog. A schedd may also write these to its main log, so they name no daemon."""

from condorlog_parsers.chatter.wording import says

RULES = [
    *says("audit_command", "25.13", "Command={command=QMGMT_WRITE_CMD}, peer={peer=<192.0.2.11:40112>}"),
    *says("audit_identity", "25.13", "AuthMethod={method=FS}, AuthId={alice}, CondorId={identity=alice@example.org}"),
    *says("audit_submission", "25.13", "Submitting new job {job_id=1.0}"),
    *says("audit_edit", "8.3", "Set Attribute for job {job_id=1.0}, {JobPrio = 1}"),
    *says("audit_edit", "8.8", 'Set Attribute By Constraint {Owner == "alice", JobPrio = 1}'),
    *says("audit_action", "8.5", "{|Finished }{Remove|Hold|Release} {by constraint|jobs} {ClusterId == 2}"),
]
