"""Starts the workbench. Nothing heavy is imported until it is asked for."""

import ipaddress
import secrets
import socket
import sys
import webbrowser
from contextlib import suppress
from os import PathLike
from threading import Thread

from quintain.errors import QuintainError

HOST, PORT = "127.0.0.1", 8642


def serve(
    game: str | PathLike[str] | None = None, *, port: int = PORT, host: str = HOST, no_browser: bool = False
) -> None:
    """Runs the workbench until Ctrl-C. `game` is a bundled game, a pack's folder, or a folder of packs.

    Port 0 is any free one. A `host` that other machines can reach asks them for a token, which is printed.
    """
    from quintain.packs.game_library import GameLibrary

    library = GameLibrary(game)
    with _listening(host, port) as listener:
        from quintain.web.app import run
        from quintain.web.guard import AccessPolicy

        bound, port = listener.getsockname()[:2]
        if ipaddress.ip_address(bound).is_loopback:
            policy = AccessPolicy.on_this_machine(host)
        else:
            policy = AccessPolicy.shared(host, secrets.token_urlsafe(12))
        links = [_link(name, port, policy.token) for name in _addresses(bound)]

        def announce() -> None:
            print("The workbench is at", " and ".join(links), flush=True)
            if policy.token:
                print(f"Its token is {policy.token}. Whoever has it can use the workbench.", flush=True)
            print(f"New packs are saved in {library.home}. Ctrl-C stops.", file=sys.stderr, flush=True)
            if not no_browser:
                Thread(target=webbrowser.open, args=[links[0]], daemon=True).start()

        with suppress(KeyboardInterrupt):
            run(library, listener, policy, announce)


def _listening(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise QuintainError(f"--port is {port}, but must be from 0 to 65535.")
    if not host.strip():
        raise QuintainError(f"--host is empty. Give {HOST} for this machine alone, or 0.0.0.0 for its network.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, ValueError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise QuintainError(f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host.") from None


def _addresses(bound: str) -> list[str]:
    """Where a browser can find a server that is bound to this address, this machine's own way first."""
    if not ipaddress.ip_address(bound).is_unspecified:
        return [bound]
    if ":" in bound:
        return ["::1", socket.gethostname()]
    import ifaddr

    found = [str(one.ip) for adapter in ifaddr.get_adapters() for one in adapter.ips if one.is_IPv4]
    return list(dict.fromkeys([HOST, *found]))


def _link(host: str, port: int, token: str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/" + (f"?token={token}" if token else "")
