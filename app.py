"""Start the page. `agentkit app` does the same, and takes options."""

from agentkit.page import launch

if __name__ == "__main__":
    launch()
