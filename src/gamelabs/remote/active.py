"""The test that is running. Proxies and imported names have no other way to find it."""

from typing import TYPE_CHECKING

from gamelabs.errors import GraderFault

if TYPE_CHECKING:
    from gamelabs.remote.caller import Caller

current: "Caller | None" = None


def caller() -> "Caller":
    if current is None:
        raise GraderFault(
            "Outside a test or a fixture there is no student yet, so a value from the lab can "
            "only be kept for later. Move this use of it into a test or a fixture."
        )
    return current
