"""The two ways in which building the site fails, with memlings' exit statuses."""


class Problem(Exception):
    """Its message names the cause and what to do."""

    exit_status = 3


class WrongCall(Problem):
    """A folder or a file of the user's cannot be used."""

    exit_status = 2
