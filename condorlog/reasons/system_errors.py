"""For a failure that has no reason in the catalogue: what the operating system's error in it calls for."""

from condorlog.model.clues import said
from condorlog.model.steps import Step

STEPS = [
    Step("A disk is full. Find it with df -h and df -i on the host that reports this, and free some space.",
         only_if=said("ENOSPC")),
    Step("A disk quota is used up. Free some space, or ask for a larger quota.", only_if=said("EDQUOT")),
    Step("A file system is mounted read-only. If it should not be, dmesg on that host may show a failing disk.",
         only_if=said("EROFS")),
    Step("The system denied access. Check the owner and mode of what the error names, and of the directories above it.",
         only_if=said("EACCES")),
    Step("A file or directory is missing. Check its name, and that its file system is mounted on that host.",
         only_if=said("ENOENT")),
    Step("A disk or a network file system fails. Check the mounts, and dmesg, on the host that reports this.",
         only_if=said("EIO")),
    Step("The process ran out of file descriptors. Compare the number that it has open with its limit.",
         only_if=said("EMFILE")),
    Step("The host ran out of memory. See what uses it.", only_if=said("ENOMEM")),
    Step("The connection was refused. Check the address, that the service runs there, and any firewall.",
         only_if=said("ECONNREFUSED")),
    Step("The other host cannot be reached. Check that it is up, and any firewall on the way.",
         only_if=said("EHOSTUNREACH")),
]  # fmt: skip
