"""What any daemon writes about itself, its configuration and its machine as it starts."""

from condorlog_parsers.chatter.wording import says

RULES = [
    *says("banner_platform", "23.9", "** $CondorPlatform: {platform=X86_64-Debian_13} $"),
    *says(
        "banner_subsystem",
        "23.9",
        "** Configuration: subsystem:{subsystem=SCHEDD} local:{local_name=schedd2} class:{DAEMON}",
        "** SubsystemInfo: name={subsystem=SCHEDD} type={SCHEDD(4)} class={DAEMON(1)}",
    ),
    *says("config_sources", "23.9", "Using config source: {path=/etc/condor/condor_config}"),
    *says(
        "config_sources", "6.8", "Using config file: {path=/etc/condor/condor_config}", "Using local config files:{}"
    ),
    *says("config_sources", "8.9", "Using local config sources:{}"),
    *says("config_sources", "7.9", "Reading condor configuration from '{path=/etc/condor/condor_config}'"),
    *says(
        "config_summary",
        "23.9",
        "config Macros = 77, Sorted = 77, StringBytes = 1194, TablesBytes = 2812",
        "CLASSAD_CACHING is {ENABLED|OFF}",
    ),
    *says("debug_levels", "23.9", "Daemon Log is logging: {levels=D_ALWAYS D_ERROR}"),
    *says("log_size_reached", "23.9", "MaxLog = 60000 bytes, length = 60008"),
    *says("log_size_reached", "8.2", "MaxLog = 60000, length = 60008"),
    *says(
        "host_identity", "8.3", "I am: hostname: {ap1}, fully qualified doman name: {ap1.example.org, IP: 192.0.2.11}"
    ),
    *says("host_identity", "8.5", "Enumerating interfaces: {eth0 192.0.2.11 up}"),
    *says("host_identity", "7.4", "Locale: {English_United States.1252}"),
    *says("host_identity", "23.9", '{FileSystemDomain|UidDomain} = "{example.org}"', "Using name: {ap1.example.org}"),
    *says(
        "loopback_warning",
        "8.5",
        "WARNING: Condor is running on {a|the} loopback address{}",
        "of this machine, and {may|is} not visible to other hosts!",
    ),
    *says("operating_system", "7.9", "OpSys{|AndVer|Legacy|LongName|MajorVersion|Name|ShortName|Ver}: {Example Linux}"),
    *says("operating_system", "8.5", "Result of reading /etc/{issue|redhat-release}: {Example Linux 9}"),
    *says(
        "processors_counted",
        "7.6",
        "P{0}: match->2",
        "Analyzing 4 processors using {IDs|siblings}...",
        "Comparing P#0 and P#1 : pid:{1!=0 or cid:0!=0 (match=No)}",
        "Looking at processor #0 (PID:1, CID:0):",
        "Found: Physical-IDs:{True}; Core-IDs:{True}",
        "Reading from /proc/cpuinfo",
        "ncpus = 1",
    ),
    *says("processors_counted", "8.3", "Using {IDs|processor count|siblings}: 4 processors, 4 CPUs, 0 HTs"),
    *says(
        "daemon_limits",
        "23.9",
        "Setting maximum {accepts|reaps|UDP messages|timer events} per cycle 8.",
        "Setting maximum file descriptors to 20000.",
        "File descriptor limits: max 20000, safe 16000",
        "Internal pipe for signals resized to 4096 from 65536",
    ),
    *says("daemon_limits", "7.6", "Running as root. Enabling specialized core dump routines"),
    *says(
        "daemon_limits", "8.5", "Current Socket bufsize=126k", "Reset OS socket buffer size to 255k{ (UDP), 255k (TCP)}"
    ),
    *says(
        "plugins_loaded",
        "23.9",
        "Checking for PLUGINS config option",
        "No PLUGINS config option, trying PLUGIN_DIR option",
        "No PLUGIN_DIR config option, no plugins loaded",
    ),
    *says("plugins_loaded", "8.8", "Successfully loaded plugin: {path=/usr/libexec/condor/example-plugin.so}"),
    *says("main_hook_called", "8.5", "main_{init|config|shutdown_graceful|shutdown_fast}() called"),
    *says("last_touched", "23.9", "** Log last touched {when=12/25 10:42:32}"),
]
