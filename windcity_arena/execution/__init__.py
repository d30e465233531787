"""Where games are played, on this machine or a cluster: jobs in, outcomes out."""
