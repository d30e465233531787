"""Confines a bot without root or containers.

Theory of operation. The referee prepares two things once: for each bot a Landlock ruleset, which names the
only files that can be read, and a seccomp program, which names the only system calls that can be made. A
launcher gives up its capabilities, and forks a child for each seat. The child is handed the ruleset and the
program on a socket. It applies them, reports that, and closes the socket. Only then is it told which bot to
load, so nothing that a bot does can pass for a failure of the sandbox.
"""
