import socket
import threading

import pytest
import uvicorn
from fastapi.testclient import TestClient

from tests.web.stores import weave_moths
from threatloom.web import create_app


@pytest.fixture
def moths(loom):
    return weave_moths(loom)


@pytest.fixture
def client(loom):
    with TestClient(create_app(loom), base_url="http://localhost") as opened:
        yield opened


@pytest.fixture
def site(loom):
    """The address of a real server on the store."""
    server = uvicorn.Server(uvicorn.Config(create_app(loom), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()
