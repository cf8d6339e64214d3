import pytest
from lsp_client import Client


@pytest.fixture
def serve():
    clients = []

    def serve(*arguments, **options):
        clients.append(Client("--threads", 1, *arguments, **options))
        return clients[-1]

    yield serve
    assert [client.close() for client in clients] == [0] * len(clients)
