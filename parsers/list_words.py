"""Writes condorlog_parsers/words.txt: the words and names that HTCondor's messages, ads and settings use.

Usage: list_words.py HTCONDOR_CHECKOUT/src

It takes single words from messages, and the names of attributes, settings and commands. It takes nothing of the code.
`redact` keeps these words, so read the difference before you commit it: no person's or site's name may get in.
"""

import errno
import os
import re
import signal
import sys
import textwrap
from collections import Counter
from pathlib import Path

from condorlog_parsers.catalog import RULES
from condorlog_parsers.vocabulary import WORDS_FILE, folded, words_in

_NO_DAEMON = re.compile(r"test|example|annex|blahp|birdwatcher|bindings|vendor|ec2|gce|rmdir|condor_mail|librarian")
_COMMENT_OR_STRING = re.compile(r"""//.*|/\*(?s:.*?)\*/|'(?:[^'\\\n]|\\.)'|#\s*include.*|"((?:[^"\\\n]|\\.)*)\"""")
_NO_WORDS = re.compile(r"%[-+ #\d.*]*(?:ll|l|z|h)?[a-zA-Z]|\\.|\w+://\S+|\S+@\S+\.\w+")
_COMPOUND = re.compile(r"[A-Za-z]_[A-Za-z]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")
_DEFINED = re.compile(r"^\[([A-Z_\d]+)\]|^#define ([A-Z_]+) +\(?\w+_(?:BASE|VERS) ?\+|const int ([A-Z_]+) = ", re.M)


# What the system, libraries and container runtimes say within HTCondor's messages.
_OF_OTHERS = """
    segmentation dumped hangup illegal instruction floating trap bus pipe alarm terminated killed stale endpoint
    curl libcurl http https ftp dav davs osdf stash pelican s3 gs gsiftp oras resolve peer handshake forbidden
    unauthorized gateway unavailable temporarily redirect expired issuer verify signed authority chain self depth
    manifest repository registry daemon response dial tcp udp unix lookup deadline canceled namespace namespaces
    apptainer singularity docker podman runc oci squashfs fuse overlay loop sandbox setuid mount kernel while checking
    shared libraries library object symbol traceback recent exception permitted remaining partial slow lack progress
    bash sh csh tcsh zsh perl python python3 env sleep true false java cat echo hostname nvidia cuda
    linux windows osx macos intel x86_64 amd64 arm64 aarch64 ppc64le debian ubuntu centos almalinux rocky redhat
    rhel fedora opensuse sl el mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec
    scheduniv rto ato unacked sacked retrans fackets pmtu rtt advmss reordering classpath accord frames si_error
    suggestion utmp adm gnu lazy unchanged forceful submittors ranks suddenly howcode of_its_own_accord
    EventCycleTime LogProcessCycleTime SleepCycleTime SubmitCycleTime benchmarking several unlocked maxinterval
    PelicanRetry PelicanRetryEnabled PelicanRetryDelay LastCheckpointPlatform NEGOTIATE_WITH_SIGATTRS KILL_FRGN_JOB
    NTreceivers NTsenders read-only out-of-memory x86_64-linux-gnu
    utc gmt nan inf eof kb mb gb tb kib mib gib
"""
# These are in HTCondor's text, but more likely to be someone's name or password in a log.
_NEVER = """
    todd greg jaime zach zkm alain miron derek pete peter dan john joe bob alice tim tom matt cole doug nick jim
    wisc wisconsin madison chtc uw cs edu org com gov foo bar baz fermi fnal cern smith jones
    james linda mike oscar robin mark coral tango titan puck stork parrot naregi ospool wlcg ng li lu wu xu yu ho ma su le vu lo he
"""


def main(source: Path) -> None:
    counts: Counter[str] = Counter()
    names = {*words_in(_OF_OTHERS), *errno.errorcode.values(), *(one.name for one in signal.Signals)}
    names.update(words_in(" ".join(map(os.strerror, errno.errorcode))))
    for rule in RULES:
        names.update(words_in(" ".join(part for part in rule.parts if isinstance(part, str))))
    for path in source.rglob("*"):
        if path.suffix not in (".cpp", ".h", ".in") or _NO_DAEMON.search(str(path.relative_to(source))):
            continue
        text = path.read_text(errors="replace")
        names.update(name for found in _DEFINED.findall(text) for name in found)
        for string in _COMMENT_OR_STRING.findall(text) if path.suffix != ".in" else ():
            for word in words_in(_NO_WORDS.sub(" ", string)):
                counts[folded(word)] += 1
                if _COMPOUND.search(word) or "-" in word or path.name == "condor_attributes.h":
                    names.add(word)
    # A plain word that HTCondor uses only once is more often a name, or a slip.
    words = {*map(folded, names), *(word for word, n in counts.items() if n > 1)} - set(_NEVER.split())
    kept = sorted(word for word in words if 1 < len(word) < 60 and not re.fullmatch(r"[0a-f_]*0[0a-f_]*|0.*", word))
    WORDS_FILE.write_text(textwrap.fill(" ".join(kept), 120) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
