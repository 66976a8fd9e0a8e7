"""Which of the programs that a startd asks about the machine has failed."""

from condorlog_parsers.phrase import Phrase

PHRASES = [
    # Old releases say the same of starters that they do not ship, such as condor_starter.std.
    Phrase("starter_unusable", "helper_program_failed", r'^"(?P<path>[^"]*condor_starter(?:\.exe)?) -classad" did not'),
]
