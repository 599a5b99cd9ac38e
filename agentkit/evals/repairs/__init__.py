"""The 100 scenarios of the self-correction study: five small apps, with 20 each."""

from agentkit.evals.repairs import clinic, home, school, trains, warehouse

APPS = [clinic.APP, warehouse.APP, trains.APP, home.APP, school.APP]
