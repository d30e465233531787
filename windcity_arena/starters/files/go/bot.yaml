# This file makes the folder an entry. With no `build` and `command`, go.mod says how to build it.
summary: A bot in Go.
