"""Sockets and TLS over the host's streams, beneath the standard `socket` and `ssl` modules."""
