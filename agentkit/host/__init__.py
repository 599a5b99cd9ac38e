"""What agentkit needs from this computer: files, keys, processes, the network and the language."""
