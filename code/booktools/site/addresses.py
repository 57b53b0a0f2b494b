"""Check the addresses in `_config.yml`, and trim those copied from deeper inside a site."""

import re

from sphinx.errors import ConfigError

# No user name, password, query or markup can pass either of these.
PLAIN_URL = re.compile(r"(https?://[\w.-]+(?::\d+)?)(/[\w.~/-]*)?", re.ASCII)
PUBLIC_REMOTE = re.compile(
    r"(?:https://|git@|ssh://git@)(github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)"
    r"(?!:\d+/)[:/]([\w-][\w.-]*(?:/[\w.-]+?)+?)(?:\.git)?/?",
    re.ASCII,
)
# For each service, the paths of its own pages. Its address is what comes before them.
SERVICES = {
    "binderhub_url": r"/v2(/.*)?$",
    "colab_url": r"/(github|drive|notebooks)(/.*)?$",
    "jupyterhub_url": r"(/hub(?!/hub\b)|/user|/user-redirect)(/.*)?$",
}


def split(url: str, setting: str) -> tuple[str, str]:
    """The host with its scheme, and the path without a last slash."""
    if not (match := PLAIN_URL.fullmatch(url)):
        # The address is not repeated: it may hold a password.
        raise ConfigError(f"{setting} in _config.yml must be https://host/path, with no password")
    return match[1].lower(), (match[2] or "").rstrip("/")


def service_address(url: str | None, name: str) -> str:
    if not url:
        return ""
    host, path = split(url, f"launch_buttons.{name}")
    return host + re.sub(SERVICES[name], "", path)


def site_address(url: str | None) -> str:
    """The folder that holds the site, given that or one of its pages."""
    return re.sub(r"(/chapters|/exercises/[\w-]+)?/[\w-]+\.html(#.*)?$", "/", url or "")


def repository_address(url: str | None, branch: str) -> str:
    """The repository itself, given that or the page of `branch`. Its other pages are refused."""
    if not url:
        return ""
    host, path = split(url, "repository.url")
    if re.fullmatch(r"https?://(www\.)?github\.com", host):
        host = "https://github.com"
    page_of_branch = rf"^((?:/[^/]+){{2,}}?)(/-)?/(tree|src|src/branch)/{re.escape(branch)}$"
    path = re.sub(page_of_branch, r"\1", path).removesuffix(".git")
    parts = path.split("/")[1:]
    inner = {"-", "tree", "blob", "src"}.intersection(parts[2:])
    if inner or not parts or (host == "https://github.com" and len(parts) != 2):
        raise ConfigError(
            f"repository.url in _config.yml must end at the repository's name, as in {host}"
            "/OWNER/NAME. A branch goes in repository.branch."
        )
    return host + path


def public_address(remote: str) -> str:
    """The web address of a remote on a well-known public host and without credentials, or ""."""
    match = PUBLIC_REMOTE.fullmatch(remote)
    return f"https://{match[1]}/{match[2]}" if match else ""
