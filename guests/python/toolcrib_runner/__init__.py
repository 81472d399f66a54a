"""Runs a job against a tool's code, in WebAssembly or in a native process.

A plain call uses only `jobs`, `environment`, `loading`, `shutdown` and `patches`. Keep those lean:
in WebAssembly each page that they touch is copied, and natively each import is paid on every call.
"""
