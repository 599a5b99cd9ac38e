"""The 100 scenarios of the self-correction study: five small apps, with 20 each."""

from agentkit.evals.repairs.scenario import App


def load_apps() -> list[App]:
    # Defining their tools is slow in a browser, and would delay the first cell of every lesson.
    from agentkit.evals.repairs import clinic, home, school, trains, warehouse

    return [clinic.APP, warehouse.APP, trains.APP, home.APP, school.APP]
