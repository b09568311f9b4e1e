"""An executor on a running dask.distributed cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

from symbolic_models.base.errors import InputError

_PATIENCE = 10  # seconds


class ClusterExecutor(Executor):
    """The scheduler runs a lost worker's tasks again elsewhere, so losing one changes no answer."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)

    def share(self, data: Any) -> Any:
        """Send this to every worker once. What comes back stands for it among a task's arguments."""
        return self._client.scatter([data], broadcast=True, hash=False)[0]

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return self._executor.submit(function, *arguments, **keywords)


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "a cluster needs dask.distributed", hint="install this package with its extra `cluster`"
        ) from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise InputError(f"no scheduler answers at {address}", hint="start one with `dask scheduler`") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise InputError(
                f"the cluster at {address} has no workers", hint=f"start one with `dask worker {address}`"
            ) from None
        yield ClusterExecutor(client)
