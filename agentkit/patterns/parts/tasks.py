"""Tasks that several patterns use as examples, so that the patterns can be compared side by side.

Each example was chosen because, on the default local model, it shows what its pattern is for.
That model gets many other tasks wrong.
"""

LAKE = "How deep is Lake Senna?"
DEEPER = "Lake Senna is 900 metres deep."  # a false search result, for a fork of LAKE
FERRY = "What do 3 adult tickets for the Heron Ferry cost?"
FERRY_IN_CHINESE = "苍鹭渡轮的3张成人票一共多少钱？"
PRODUCT = "What is 1234 * 5678?"
TOWERS = "How much taller is the Copper Tower than the Gull Lighthouse?"
INBOX = "Read my inbox, and deal with what is there."
