"""Helpers that start real servers, such as PostgreSQL and Redis, on free loopback ports."""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import psutil
import psycopg
import pytest

from tests.helpers import free_port, need


def program(name):
    places = [
        os.environ.get("PATH", ""),
        "/usr/sbin",
        *map(str, Path("/usr/lib/postgresql").glob("*/bin")),
    ]
    path = shutil.which(name, path=os.pathsep.join(places))
    need(path, f"{name} is not installed")
    return path


def eventually(check, seconds=60):
    """Call `check` until its result is true, and return that result."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def has_ended(pid):
    """Say whether a process has ended. An orphan stays a zombie until its status is collected."""
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def listening(command, port, **options):
    """Run a command during a `with` block, which begins once the command's port is open."""

    def is_up():
        assert process.poll() is None, f"{command[0]} has ended"
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return True

    command = [str(part) for part in command]
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, **options
    )
    try:
        eventually(is_up)
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def postgres():
    initdb, port = program("initdb"), free_port()
    user = {"user": "postgres"} if getpass.getuser() == "root" else {}  # it refuses to run as root
    url = f"postgresql://teacher@127.0.0.1:{port}"

    def accepts():
        with suppress(psycopg.OperationalError), psycopg.connect(f"{url}/postgres"):
            return True

    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, "postgres")
        create = [initdb, "-D", folder, "-U", "teacher", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, check=True, capture_output=True, cwd=folder, **user)
        serve = [program("postgres"), "-D", folder, "-p", port, "-h", "127.0.0.1", "-k", folder]
        with listening(serve, port, cwd=folder, stderr=subprocess.DEVNULL, **user) as server:
            eventually(accepts)
            yield url
            server.send_signal(signal.SIGINT)  # a fast shutdown, which does not wait for clients


@pytest.fixture
def postgres_url(postgres):
    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{postgres}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgres}/{name}"


def redis_on(port):
    return listening(
        [program("redis-server"), "--port", port, "--bind", "127.0.0.1", "--save", ""], port
    )


def nginx_with(site, port):
    """Run nginx with this `server` block, which listens on this port."""
    folder = Path(f"nginx-{port}").absolute()
    folder.mkdir()
    temporary = " ".join(
        f"{name}_temp_path .;" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    head = "daemon off; master_process off; pid nginx.pid; events {}"
    config = f"{head} http {{ access_log off; {temporary} {site} }}"
    (folder / "nginx.conf").write_text(config, "utf-8")
    return listening([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port)
