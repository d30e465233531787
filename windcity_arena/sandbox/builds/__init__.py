"""Confines a build without root, containers or namespaces.

Theory of operation. A bot is one process that cannot write. A build must start processes and write files, so
it gets a `supervisor`: a process of ours that starts each command and stays outside the sandbox.

- Landlock lets the build read its toolchain, and change nothing but its own folder.
- A seccomp filter refuses sockets and every call that reaches another process.
- The supervisor traces the build with ptrace (`tracer`). The kernel then holds each new process or thread
  until the supervisor has counted it, and kills them all if the supervisor dies. None can stay behind.
- Landlock does not cover `chmod`, which a linker needs. The filter hands that call to the supervisor, which
  carries it out only inside the build's folder (`chmod`).
- The supervisor reads the build's CPU time, memory and `disk` space from outside.

`policy` has the Landlock rules and the filter. `running` starts the supervisor, or does without one.
"""
