import re

import pytest
import segno

from armillary.domain.access import qr


@pytest.mark.parametrize("host", ["localhost:1", "a.localhost", "127.0.0.2", "[::1]:1", "0.0.0.0", "[::ffff:7f00:1]"])
def test_an_address_of_this_device_is_loopback(host):
    assert qr.is_loopback(f"http://{host}/#/sign-in/x")


@pytest.mark.parametrize("host", ["kiln.example", "100.64.0.1:4321", "localhost.example", "[fd00::1]"])
def test_any_other_is_not(host):
    assert not qr.is_loopback(f"https://{host}/#/sign-in/x")


def test_the_text_holds_every_module_and_the_quiet_zone():
    link = "https://kiln.example/#/sign-in/x"
    lines = re.sub(r"\x1b\[[\d;]*m", "", qr.as_text(link)).split("\n")
    rows = [[int(mark in dark) for mark in line] for line in lines for dark in ("▀█", "▄█")]
    assert rows[:-1] == [list(row) for row in segno.make_qr(link, error="m").matrix_iter(border=4)]
