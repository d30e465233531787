"""Builds entries from source.

Theory of operation. `recipes` says how a lone file or a project is built, and `toolchains` finds the real
compilers behind a version manager's shims. `builder` looks the entry's hash, commands and toolchain up in the
`cache`. If they are new it copies the source there and has `commands` run the build, which in the sandbox
happens under a `supervisor` process. The bot then runs in the folder that the build left, which it can read
but not change.
"""
