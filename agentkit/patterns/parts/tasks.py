"""Tasks that several patterns have as examples, so that they can be put side by side.

Each example was chosen because the default local model shows with it what its pattern is for.
That model gets many other tasks wrong.
"""

LAKE, DEEPER = "How deep is Lake Senna?", "Lake Senna is 900 metres deep."
FERRY = "What do 3 adult tickets for the Heron Ferry cost?"
FERRY_IN_CHINESE = "苍鹭渡轮的3张成人票一共多少钱？"
PRODUCT = "What is 1234 * 5678?"
TOWERS = "How much taller is the Copper Tower than the Gull Lighthouse?"
INBOX = "Read my inbox, and deal with what is there."
