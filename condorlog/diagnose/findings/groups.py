"""The words for a finding whose failures share a site, a version of HTCondor, a user or a submit host."""

from condorlog.basics.words import counted, listed
from condorlog.diagnose.findings.factors import Factor
from condorlog.diagnose.findings.pattern import Pattern
from condorlog.diagnose.findings.tries import Trait

_TRIES = {
    Trait.site: "at the site {}",
    Trait.version: "on machines with HTCondor {}",
    Trait.schedd: "from {}",
    Trait.user: "of {}'s jobs",
}
_OTHER_TRIES = {
    Trait.site: ("at {}", "other site"),
    Trait.version: ("with {}", "other version"),
    Trait.schedd: ("from {} on the same machines", "other submit host"),
    Trait.user: ("of {} on the same machines", "other user"),
}


def headline_of_group(factor: Factor, template: str) -> str:
    """Puts the group where the headline for one machine has that machine."""
    if factor.trait.is_of_machines and "{machine}" in template:
        place = "the site {shared}" if factor.trait is Trait.site else "HTCondor {shared} on the machines"
        return template.replace("{machine}", place)
    if factor.trait is Trait.user and "{the_jobs}" in template:
        return template.replace("{machine}", "the pool").replace("{the_jobs}", "{the_jobs} of {shared}")
    template = template.replace("{machine}", "the pool")
    if factor.trait is Trait.schedd:
        return template if "{schedd}" in template else f"{template}, all from {{schedd}}"
    return f"{template} {_TRIES[factor.trait].format('{shared}')}"


def extent_of_group(pattern: Pattern, factor: Factor) -> str:
    """Both rates, and whatever else would explain them as well."""
    pool, rates = pattern.pool, factor.rates(pattern.verdicts)

    def tries(trait: Trait, value: str) -> str:
        return _TRIES[trait].format(pool.short(value) if trait is Trait.schedd else value)

    machines = counted(len({verdict.attempt.machine for verdict in pattern.verdicts}), "machine")
    where, other = _OTHER_TRIES[factor.trait]
    share = f"{rates.n_failed:,} of {counted(rates.n_tries, 'try', 'tries')} {tries(factor.trait, factor.value)}"
    sentences = [f"{share} failed like this, on {machines}, {pool.span(pattern.first, pattern.last)}."]
    if rates.n_tries_elsewhere:
        elsewhere = f"{counted(rates.n_tries_elsewhere, 'try', 'tries')} {where.format(counted(rates.n_others, other))}"
        sentences.append(f"In that time, {rates.n_failed_elsewhere:,} of {elsewhere} did.")
    if rivals := [tries(*rival) for rival in factor.rivals()]:
        sentences.append(f"They are also the only tries {listed(rivals)}, so that could be the cause instead.")
    return " ".join(sentences)
