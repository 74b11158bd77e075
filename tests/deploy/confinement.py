"""Puts Python processes under a unit's SystemCallFilter with libseccomp, as systemd does."""

import os
import re
from functools import cache

from tests.deploy.tools import DEPLOY, run

UNIT_FILTER = re.findall(r"(?m)^SystemCallFilter=(.*)", (DEPLOY / "systemd/cutcard.service").read_text())

_SITECUSTOMIZE = """
import ctypes, errno, os
ALLOW, ERRNO = 0x7FFF0000, 0x00050000
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(ERRNO | errno.EPERM))
for name in {allowed!r}:
    if (number := seccomp.seccomp_syscall_resolve_name(name.encode())) >= 0:
        seccomp.seccomp_rule_add(rules, ALLOW, number, 0)
if seccomp.seccomp_load(rules):
    os._exit(99)
"""


def confined(directory, lines=UNIT_FILTER):
    """The environment in which Python starts under the filter."""
    allowed = set()
    for line in lines:
        named = set().union(*map(_calls, line.removeprefix("~").split()))
        allowed = allowed - named if line.startswith("~") else allowed | named
    # systemd never denies these.
    allowed |= _calls("@default")
    (directory / "sitecustomize.py").write_text(_SITECUSTOMIZE.format(allowed=sorted(allowed)))
    paths = filter(None, [str(directory), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


@cache
def _calls(name):
    if not name.startswith("@"):
        return {name}
    members = re.findall(r"(?m)^ +([@\w-]+)$", run("systemd-analyze", "syscall-filter", name))
    return set().union(*map(_calls, members))
