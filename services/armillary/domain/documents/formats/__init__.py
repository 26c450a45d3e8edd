"""Turns a file into markdown. These parse untrusted bytes: run them through `conversion.convert`."""
