"""The command on the front page that fetches the course."""

import re
import shlex
from html import escape

from problems import WrongCall

HOST = r"(?:\w[\w.-]*|\[[0-9a-f:]+\])"
USER = r"\w[\w.%+-]*@"
# The last form is git's short one for SSH.
URL = re.compile(rf"(?i)(?:https?|ssh|git)://(?:{USER})?{HOST}(?::\d+)?/\S+|file:///\S+|{USER}{HOST}:\S+")
# Over HTTP, an access token may stand in the place of the user.
CREDENTIALS = re.compile(r"(?i)\w+://[^/@]*:[^/@]*@|https?://[^/@]*@")
OPENING = re.compile(r"\s*<h1.*?</h1>(?:\s*<p>.*?</p>)?\s*", re.S)


def clone_command(url: str) -> str:
    """Quoted, since readers paste it into a shell. No error repeats the URL, which may hold a secret."""
    if CREDENTIALS.match(url):
        raise WrongCall("the URL of --repository holds a password or a login, which the site would publish; drop it")
    if not (url.isprintable() and URL.fullmatch(url)):
        raise WrongCall(
            "--repository needs a whole URL, with no spaces, such as https://example.org/you/memlings.git or"
            " git@example.org:you/memlings.git"
        )
    return f"git clone {shlex.quote(url)} memlings\ncd memlings"


def with_command(body: str, command: str) -> str:
    """Right after the opening paragraph, so that a phone shows it without scrolling."""
    place = opening.end() if (opening := OPENING.match(body)) else 0
    return f'{body[:place]}<pre class="clone" tabindex="0"><code>{escape(command)}</code></pre>\n{body[place:]}'
