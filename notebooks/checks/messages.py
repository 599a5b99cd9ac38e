"""The messages that several checks share."""

from agentkit.core.phrase import Phrase

SHOW_THE_TASK = Phrase("The model should be shown the task too.")
USE_THE_GIVEN_MODEL = Phrase("Ask the `model` that is passed in, and not MODEL.")
SHOW_THE_CALCULATION = Phrase("The model should be shown the calculator's result.")
SHOW_THE_DRAFT = Phrase("The model should see its own draft too.")
SHOW_THE_SEARCH = Phrase("The model should be shown what the search found.")
ASK_AGAIN = Phrase("After the calls, it should ask the model again.")
OFFER_THE_TOOLS = Phrase("The first request should offer the tools: Ask(..., tools=tools).")
FINISH_THE_FORK = Phrase("Finish the fork.")
NEVER_ASKS = Phrase("It never asks the model.")
RETURN_A_FINISHED_RUN = Phrase("It should return a finished run.")
WORKERS_ARE_REACT = Phrase("Each worker is react(question, tools).")
RETURN_THE_REPLY = Phrase("Return the reply's text.")
RETURN_THE_SECOND_REPLY = Phrase("Return the second reply's text.")

# What `expect_equal` compares
THE_ANSWER = Phrase("The answer")
THE_QUERIES = Phrase("The list of search queries")
THE_NUMBER_OF_REQUESTS = Phrase("The number of requests to the model")

# The names of parts
RETURNS_THE_REPLY = Phrase("It returns the text of the model's reply.")
SHOWS_THE_SEARCH = Phrase("The model is shown the question and what the search found.")
ANSWERS_WITHOUT_A_CALL = Phrase("It offers the tools, and returns a reply that has no call.")
