"""Confines a bot without root or containers.

Theory of operation. The referee prepares two things once: for each bot a Landlock ruleset, which names the
only files that can be read, and a seccomp program, which names the only system calls that can be made. A
child is handed both. It gives up its capabilities, applies them, says so, and closes the socket on which it
said so. Only then does it hear which bot it is, so nothing a bot does can pass for a failure of the sandbox.
"""
