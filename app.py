"""Start the page. The command `agentkit app` does the same, and also takes options."""

from agentkit.page import launch

if __name__ == "__main__":
    launch()
