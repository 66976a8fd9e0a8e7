"""Small things that know nothing of HTCondor: times, plain words, records and the one exception."""
