"""One module a command, with `add_arguments(parser)` and `run(arguments) -> int`.

It prints results to stdout, and may raise FormatError (status 1) or UsageError (status 2).
"""
