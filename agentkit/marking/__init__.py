"""`agentkit mark`: run handed-in notebooks, and apply the teacher's checks. See docs/marking.md."""
