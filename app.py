"""Start the page. The command `agentkit app` does the same, and also takes options."""

from agentkit.page import is_hosted, launch

if __name__ == "__main__":
    launch(public=is_hosted())  # on a web host anybody can come, so the page is a demo there
