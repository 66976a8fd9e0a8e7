import re
from collections import Counter

import pytest

from condorlog.model.identifiers import domain, is_glidein, startd_name
from pools import files_of, load, log, rows

KNOWN = "0 Match record (slot1@heron.quarkfield.edu <10.77.41.2:9618> for wkowalski, 2.0) deleted\n"


def disguised(case, **names):
    private = {"alice": "wkowalski", "bob": "tnakamura", "ap1": "heron", "ep1": "osprey", "ep2": "plover"}
    private |= {"cm": "kestrel", "example.org": "quarkfield.edu", "192.0.2.": "10.77.41."} | names

    def disguise(text):
        return re.sub(r"alice|bob|ap1|ep[12]|cm(?=[./:])|example\.org|192\.0\.2\.", lambda old: private[old[0]], text)

    return {disguise(name): disguise(text.decode()) for name, text in files_of(case, r"/\w+Log").items()}


@pytest.mark.parametrize("case", ["claim_refused", "starter_failed", "two_schedds_time_zones", "group_quota"])
def test_a_pool_loses_its_names_and_keeps_its_verdicts(share, case):
    files = disguised(case)
    shared = share(files)
    assert not shared.holds("wkowalski", "tnakamura", "heron", "osprey", "plover", "kestrel", "quarkfield", "10.77.")
    before, after = load(files), shared.logs
    for table, columns in {"jobs": ["job_id", "n_attempts"], "findings": ["severity", "n_jobs"]}.items():
        assert rows(getattr(after, table), "cause", "confidence", *columns) == rows(
            getattr(before, table), "cause", "confidence", *columns
        )
    assert rows(after.machines, "n_attempts", "n_ran") == rows(before.machines, "n_attempts", "n_ran")
    assert not shared.redaction.differences


@pytest.mark.parametrize(
    ("user", "submit", "execute"),
    [("job", "submit", "master"), ("match", "schedd", "claim"), ("slot1", "startd", "vm1"), ("root", "condor", "node")],
)
def test_names_that_are_htcondors_own_words_do_no_damage(share, user, submit, execute):
    files = disguised("claim_refused", alice=user, ap1=submit, ep1=execute)
    shared = share(files)
    assert not shared.redaction.differences
    assert Counter(shared.logs.events.kind.dropna()) == Counter(load(files).events.kind.dropna())
    assert not shared.holds(f"@{execute}", f"alias={execute}", "for job,", "job@", "match@", "quarkfield")


@pytest.mark.parametrize(
    ("line", "private"),
    [
        ("HERON and Heron.QuarkField.EDU are down", "heron quarkfield"),
        ("at <[2a01:4f8:c0::7]:9618?addrs=10.9.8.7-9618+[2a01-4f8-c0--7]-9618&alias=stork>", "2a01 4f8 10.9.8 stork"),
        ("<10.1.1.1:1?CCBID=10.5.5.5:9618%3falias%3dcrane%26sock%3dc#1%2010.6.6.6:9618#2&PrivNet=marsh>", "10.5. 10.6. crane marsh"),
        ("<10.1.1.1:1?PrivAddr=%253c172.16.3.4:9618%253falias%253dheron%253e>", "172.16 heron"),
        ("peers fe80::a00:27ff:fe4e:66a1%eth0, ::ffff:10.3.3.3 and 2a01%3a4f8%3a%3a9: gone", "27ff 10.3.3 4f8"),
        ("allowing 10.77.*, 10.x.x.44 and *.birds.ac.uk", "10.77 .44 birds"),
        ("session egret:4711:1798195259:3 of job ibis#12.0#1798195259", "egret ibis"),
        ("for group_optics.lasers.mcurie@radium.fr", "optics lasers mcurie radium"),
        ("mail to Ada.Lovelace+pool@engines.co.uk or cbabbage at engines.org", "lovelace engines babbage"),
        ("as /DC=org/O=Reed Beds, Inc./CN=Jan van Dijk 4711 from afar", "Reed Jan Dijk"),
        ("as 'CN=Mary O'Neill,OU=People,DC=reedbeds,DC=org'", "Mary Neill reedbeds"),
        (r"as WETLAND\gheron2 in C:\Users\Grace Hopper\run and \\fileserv\share", "wetland gheron Grace Hopper fileserv"),
        ("in /home/lmeitner/run, /afs/x/user/o/ohahn/y and /scratch/efermi/z", "meitner ohahn fermi"),
        ("in /data/wkowalski_old/IsHeron/xxwkowalskixx", "kowalski heron"),
        ('Requirements = Machine == "avocet" && TARGET.Owner =!= "jbell" && UidDomain == "fens"', "avocet jbell fens"),
        ('HardwareAddress = "3c:ec:ef:12:ab:9f"', "3c:ec"),
        ("fetching https://svc:hunter2@depot/x?X-Amz-Signature=c0ffee DB_PASSWORD=tiger --api-key lion", "hunter2 depot c0ffee tiger lion"),
        ("slot1@glidein_7@dunlin, by user józef", "dunlin józef"),
        ("SetEffectiveOwner(rfranklin) failed with errno=110: Connection timed out.", "franklin"),
        ("Using name: bittern", "bittern"),
        ('MasterAd     : Inserting ** "< merlin >" and hashent for \'Master\':\'hobby\':\'10.1.1.1\'', "merlin hobby"),
        ("identifiers used for this host: 10.1.1.1,rook.x.edu,jackdaw, hostname size = 1", "rook jackdaw"),
        ("Can't find address for startd linnet; unknown host siskin; Failed to connect to serin:9618", "linnet siskin serin"),
        ("Socket closed when trying to write 13 bytes to collector twite, fd is 7", "twite"),
        ('Submit UidDomain: "moor" and FsDomain: "heath", in UID domain bog', "moor heath bog"),
        ("CONDOR_HOST = raven UID_DOMAIN=crag ALLOW_WRITE = chough, magpie", "raven crag chough magpie"),
        ("mapped enoether/a.x.edu@X.EDU from realm TARN.FELL; FQU is ahodgkin", "noether tarn hodgkin"),
        ('setting owner to "cwu" for /var/lib/condor/oauth_credentials/vrubin/a.use', "cwu rubin"),
        ("IWD: /afs/corrie.ch/work/k/klonsdale/run", "corrie lonsdale"),
        ('Requirements = "wagtail" == TARGET.Machine', "wagtail"),
        ("TCP connection to dipper failed (flock level 1, pool ouzel)", "dipper ouzel"),
        ("with HOME=/h/gcori as /fenvo/Role=NULL", "gcori fenvo"),
        ("cut short at <10.88.4", "10.88"),
    ],
)  # fmt: skip
def test_each_spelling_is_found(share, line, private):
    assert not share({"SchedLog": log(f"{KNOWN}1 {line}")}).holds(*private.split())


def test_a_user_called_by_a_common_word_is_renamed_only_as_a_user(share):
    lines = "0 Match record ($SLOT $EP for will, 2.0) deleted\n1 Lost $EP for will, and will look in /data/will/run"
    assert share({"SchedLog": log(lines)}).holds("for user1, and will look in /dir1/user1/run")


def test_what_names_nobody_stays(share):
    line = (
        "unauthenticated@unmapped condor@family <127.0.0.1:9618> [::1] TARGET.Memory run.py condor_config.local 23.9.6"
    )
    assert share({"SchedLog": log(f"{KNOWN}1 {line}")}).holds(line)


def test_spellings_of_one_thing_still_agree(share):
    line = "heron HERON <[2a01:4f8::7]:1?addrs=[2a01-4f8-0--7]-1+10.77.41.2-1> wkowalski@quarkfield.edu"
    text = share({"SchedLog": log(f"{KNOWN}1 {line}")}).text
    assert "slot1@host1.site1.example <192.0.2.1:9618> for user1" in text
    assert "host1 HOST1 <[2001:db8::1]:1?addrs=[2001-db8--1]-1+192.0.2.1-1> user1@site1.example" in text


def test_new_names_keep_their_order_and_take_none_that_is_there(share):
    olds = sorted(f"node{number}" for number in range(800))
    lines = [f"1 slot1@{host}.x.org <192.0.{number // 250}.{number % 250}:1>" for number, host in enumerate(olds)]
    text = share({"SchedLog": log(KNOWN + "\n".join(lines) + "\n2 the file host001")}).text
    hosts, addresses = zip(*re.findall(r":01 slot1@(\w+)\S+ <([\d.]+)", text), strict=True)
    assert list(hosts) == sorted(set(hosts))
    assert len(hosts) == len(set(addresses)) == 800
    assert "file host001" not in text
    assert not any(re.fullmatch(r"192\.0\.2\.(\d\d?|1\d\d|2[0-4]\d)", address) for address in addresses)


def test_a_slot_with_a_prefix_of_its_own_keeps_its_parent(share):
    shared = share(
        {"StartLog": log("0 bay1_2: Changing activity: Idle -> Busy\n1 about bay1@osprey and bay1_2@osprey")}
    )
    dynamic, parent, again = re.findall(r"(\w+)(?:: Changing|@)", shared.text)
    assert dynamic == again == f"{parent}_2"


def test_syslog_loses_its_hosts_and_other_programs(share):
    syslog = (
        "Mar  7 10:00:00 master condor_startd[7]: slot1: Changing activity: Idle -> Busy\n"
        "Mar  7 10:00:01 master sshd[8]: Accepted publickey for intruder\n"
        "Mar  7 10:00:02 master kernel: eth0 is up\n"
        "Mar  7 10:00:03 master condor_startd[7]: slot1: Changing activity: Busy -> Idle\n"
    )
    shared = share({"messages": syslog})
    assert shared.text.count("host1 condor_startd[7]") == 2
    assert not shared.holds("master", "intruder", "kernel")


def test_hosts_that_only_a_path_gives(share):
    text = log("0 slot1: Changing activity: Idle -> Busy\n1 godwit curlew snipe are late")
    names = ["secret-project/godwit/var/log/condor/StartLog", "curlew/StartLog.old", "x/snipe-StartLog.20260307T100000"]
    shared = share({name: text + log(f"{number + 2} more") for number, name in enumerate(names)})
    assert not shared.holds("godwit", "curlew", "snipe", "secret-project", "pytest")
    assert len(shared.files) == 3
    assert list(shared.logs.files.host.dropna()) == ["host1"]


@pytest.mark.parametrize(
    "unit", ["a.", "a@", "/CN=", "1.", "a:", "%25", "user ", "a-", "token=", "[1-", "A_HOST=", '"a', "a/", "/a", "\\a"]
)
def test_a_long_line_takes_no_long_time(share, unit):
    assert not share({"SchedLog": log(f"{KNOWN}1 {unit * 20_000} heron")}).holds("heron")


def test_hosts_share_a_site_only_if_they_did_and_glideins_stay_glideins(share):
    olds = ["slot1@my-pilot@a.ox.ac.uk", "gpuslot2@glidein_7_8@b.ox.ac.uk", "slot1@own@c.cam.ac.uk", "slot1@d.x1.edu"]
    olds += ["slot1@e.hep.x1.edu", "slot1@f.x2.edu", "slot1@g.x1.org"]
    lines = "\n".join(f"0 Match record ({slot} <10.0.0.2:9618> for alice, 2.0) deleted" for slot in olds)
    news = re.findall(r"record \((\S+)", share({"SchedLog": log(lines)}).text)

    def traits(slots):
        sites = [domain(slot.rpartition("@")[2], n) for n in (2, 3) for slot in slots]
        return [site and sites.index(site) for site in sites], [is_glidein(startd_name(slot)) for slot in slots]

    assert traits(news) == traits(olds)
    assert not re.search("pilot|_7|ox|cam|uk|gpu|own|hep", " ".join(news))
