"""`agentkit record`: run scripts, notebooks and examples under a recorder."""
