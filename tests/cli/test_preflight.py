from armillary.cli.local.preflight import warn_of_misspelt_settings


def test_a_misspelt_setting_is_named_with_the_one_that_was_meant(configure, capsys):
    configure(valut="notes", port=5000, uid=1000)
    warn_of_misspelt_settings()
    (line,) = capsys.readouterr().out.splitlines()
    assert line == "ARMILLARY_VALUT is not a setting, and is ignored. Did you mean ARMILLARY_VAULT?"
