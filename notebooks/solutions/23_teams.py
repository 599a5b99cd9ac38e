"""Solutions. 23. Teams: a supervisor, and handoffs"""

from agentkit.patterns import Agent


def shop_team():
    limit = "The limit is 50 crowns."
    return [
        Agent(name="reception", job="Finds who can help."),
        Agent(name="orders", job="Looks orders up.", tools=["look_up_order"]),
        Agent(name="refunds", job="Pays refunds.", instructions=limit, tools=["refund"]),
    ]


def never_told(run, words):
    requests = [reply.request for reply in run.log.replies]
    told = {request.purpose for request in requests if words in str(request.messages)}
    return {request.purpose for request in requests} - told


def mend_the_team(run):
    return run.fork(1, 'Action: ask_researcher(task="What is a child\'s fare on the ferry?")')
