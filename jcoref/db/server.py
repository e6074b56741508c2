"""The embedded Postgres server: one for each home folder, reached through a private socket."""

import fcntl
import hashlib
import logging
import os
import pwd
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from psycopg import pq

from jcoref.db.programs import MAJOR_VERSION, program
from jcoref.errors import JcorefError
from jcoref.file_lock import file_lock

log = logging.getLogger(__name__)

NAME = "jcoref"  # Of the role and of the database, so that psql finds the schema by itself.
PORT = 5432
SOCKET = f".s.PGSQL.{PORT}"
LONGEST_SOCKET_PATH = 100
PATIENCE_SECONDS = 600  # Recovery after a crash can take minutes.
LARGEST_LOG = 10_000_000

# Root's server runs under an ID that distributions give to no account, so that no other
# program, not even one that runs as nobody, can read its files or signal it.
SERVER_ID = 60742

SETTINGS = {
    "listen_addresses": "",
    "port": str(PORT),
    "unix_socket_directories": ".",  # The data folder, which only its owner and root can enter.
    "unix_socket_permissions": "0700",
    "timezone": "UTC",
    "log_timezone": "UTC",
    "shared_buffers": "256MB",
    "work_mem": "64MB",
    "maintenance_work_mem": "256MB",
    "max_wal_size": "2GB",
    "min_wal_size": "32MB",
    "random_page_cost": "1.1",
    "jit": "off",
    "io_method": "sync",
    "max_parallel_workers_per_gather": "0",  # The cores belong to jcoref's own workers.
    "dynamic_shared_memory_type": "mmap",  # /dev/shm is tiny in containers, and swept at logout.
    "client_connection_check_interval": "1s",  # A killed client's query ends, and its locks go.
    "log_checkpoints": "off",
    # Statements and the details of errors hold article text and feed URLs.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}
THROW_AWAY = {"fsync": "off", "full_page_writes": "off", "shared_buffers": "128MB"}


@dataclass(frozen=True)
class Server:
    """The server whose files are in `home`. One that is not `durable` never waits for the disk."""

    home: Path
    durable: bool = True

    @property
    def data(self) -> Path:
        return self.home / "postgres"

    @property
    def log_file(self) -> Path:
        return self.home / "postgres.log"

    def url(self, database: str = NAME) -> str:
        """A URL that any libpq client of this user can connect with."""
        return (
            f"postgresql://{NAME}@/{database}?host={quote(str(self._socket_folder()))}&port={PORT}"
        )

    def start(self) -> None:
        """Make sure that the server answers: create it, start it or wait for it, as needed."""
        if self._answers():
            return
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file_lock(self.home / "start.lock"):
            if not self.data.exists():
                self._create()
            launched = False
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not self._answers():
                alive = self._is_alive()
                if (launched and not alive) or time.monotonic() > deadline:
                    raise JcorefError(f"Postgres did not start. {self._last_words()}")
                if not alive:
                    self._launch()
                    launched = True
                time.sleep(0.02)

    def stop(self) -> bool:
        """Shut the server down cleanly, and say whether it was running."""
        if not self.data.exists():
            return False
        with file_lock(self.home / "start.lock"):
            if not self._is_alive():
                return False
            os.kill(self.process_id(), signal.SIGINT if self.durable else signal.SIGQUIT)
            deadline = time.monotonic() + PATIENCE_SECONDS
            while self._is_alive():
                if time.monotonic() > deadline:
                    raise JcorefError(f"Postgres did not stop. {self._last_words()}")
                time.sleep(0.02)
        return True

    def process_id(self) -> int:
        """The ID of the running server's main process."""
        return int((self.data / "postmaster.pid").read_text().partition("\n")[0])

    def _answers(self) -> bool:
        return (self.data / SOCKET).exists() and pq.PGconn.ping(self.url().encode()) == pq.Ping.OK

    def _is_alive(self) -> bool:
        """Every process of the server holds this lock. Unlike a PID file, it cannot go stale."""
        with (self.home / "alive.lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def _create(self) -> None:
        """Build the data folder under another name, so that it is either whole or absent."""
        initdb, postgres = program("initdb"), program("postgres")
        if self.durable:
            log.info("Creating a database in %s.", self.home)
        fresh = self.home / "postgres.new"
        shutil.rmtree(fresh, ignore_errors=True)
        fresh.mkdir(mode=0o700)
        if os.geteuid() == 0:
            _give(fresh, pwd.getpwnam("nobody").pw_uid)  # initdb needs an account with a name.
        letters = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        options = [f"--username={NAME}", "--auth-local=trust", "--auth-host=reject", "--no-sync"]
        options += ["--encoding=UTF8", "--locale=C", f"--lc-ctype={letters}"]
        options += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        chosen = SETTINGS if self.durable else SETTINGS | THROW_AWAY
        options += [f"--set={name}={value}" for name, value in chosen.items()]
        _run([initdb, *options], fresh)
        _run([postgres, "--single", "-F", "postgres"], fresh, f"CREATE DATABASE {NAME}\n")
        if self.durable:
            _run([initdb, "--sync-only"], fresh)
        if os.geteuid() == 0:
            _give(fresh, SERVER_ID)
        fresh.rename(self.data)

    def _launch(self) -> None:
        version = (self.data / "PG_VERSION").read_text().strip()
        if version != MAJOR_VERSION:
            raise JcorefError(
                f"{self.data} is from Postgres {version}, and this jcoref runs {MAJOR_VERSION}. "
                "Move it with `jcoref db backup` in the jcoref that made it, and `db restore`."
            )
        postgres = program("postgres")
        if os.geteuid() == 0 and self.data.stat().st_uid == 0:  # As `cp -r` leaves a folder.
            _give(self.data, SERVER_ID)
        # No process of the server lives, but after a reboot another may have its old ID.
        for stale in ("postmaster.pid", f"{SOCKET}.lock"):
            (self.data / stale).unlink(missing_ok=True)
        if self.log_file.exists() and self.log_file.stat().st_size > LARGEST_LOG:
            self.log_file.replace(self.log_file.with_suffix(".log.old"))
        with (self.home / "alive.lock").open("a") as lock, self.log_file.open("a") as output:
            fcntl.flock(lock, fcntl.LOCK_EX)
            subprocess.run(
                ["/bin/sh", "-c", '"$0" &', postgres],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
                start_new_session=True,
                check=True,
                **_as_owner_of(self.data),
            )

    def _socket_folder(self) -> Path:
        """The data folder, or a short link to it if libpq could not use its path."""
        path = os.fsencode(self.data / SOCKET)
        if len(path) <= LONGEST_SOCKET_PATH and b"," not in path:
            return self.data
        links = Path(f"/tmp/jcoref-{os.geteuid()}")
        links.mkdir(mode=0o700, exist_ok=True)
        if links.lstat().st_uid != os.geteuid() or links.lstat().st_mode & 0o077:
            raise JcorefError(f"{links} is not private. Remove it, or use a shorter JCOREF_HOME.")
        link = links / hashlib.sha256(path).hexdigest()[:16]
        with suppress(FileExistsError):
            link.symlink_to(self.data)
        return link

    def _last_words(self) -> str:
        lines = self.log_file.read_text(errors="replace").splitlines()
        return "\n".join([f"The end of {self.log_file}:", *lines[-5:]])


def _as_owner_of(data: Path) -> dict[str, Any]:
    """Options for `subprocess` that run a Postgres program on a data folder."""
    environment = {"PATH": os.defpath, "PGDATA": str(data)}
    if os.geteuid() != 0:
        return {"cwd": data, "env": environment}
    # The process enters the folder while it is still root. From then on it goes by
    # /proc/self/cwd, so it needs no right to pass through the folders above.
    if sys.platform == "linux":
        environment["PGDATA"] = "/proc/self/cwd"
    owner = data.stat()
    account = {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
    return {"cwd": data, "env": environment, **account}


def _run(command: list[Path | str], data: Path, statements: str = "") -> None:
    result = subprocess.run(
        command, input=statements, capture_output=True, text=True, **_as_owner_of(data)
    )
    if result.returncode:
        raise JcorefError(f"Could not create a database in {data.parent}:\n{result.stderr.strip()}")


def _give(folder: Path, owner_id: int) -> None:
    for path in (folder, *folder.rglob("*")):
        os.chown(path, owner_id, owner_id, follow_symlinks=False)
