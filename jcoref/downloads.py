"""Programs and models that are fetched once, into JCOREF_CACHE."""

import logging
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from jcoref import settings
from jcoref.errors import JcorefError
from jcoref.file_lock import file_lock

log = logging.getLogger(__name__)

CHANNEL = "conda-forge"
SPACY_MODEL_VERSION = "3.8"


def conda_package(spec: str, *, dependencies: bool = True, cache: Path | None = None) -> Path:
    """The folder in which a conda-forge package is installed, such as `postgresql=18`."""
    return _fetch_once(spec, lambda folder: _install(spec, folder, dependencies), cache)


def spacy_model(name: str) -> Path:
    """The folder of a spaCy pipeline such as `en_core_web_md`, ready for `spacy.load`."""
    package = conda_package(f"spacy-model-{name}={SPACY_MODEL_VERSION}", dependencies=False)
    return next(package.glob(f"site-packages/{name}/{name}-*"))


def hub_file(repo: str, filename: str) -> Path:
    """A file of a model on huggingface.co."""

    def download(folder: Path) -> None:
        from huggingface_hub import hf_hub_download

        hf_hub_download(repo, filename, local_dir=folder)

    return _fetch_once(f"{repo}/{filename}", download) / filename


def _fetch_once(name: str, download: Callable[[Path], None], cache: Path | None = None) -> Path:
    """Fill a folder of the cache, unless that was done to the end before."""
    folder = (cache or settings.cache_folder()) / re.sub(r"[^\w.]+", "-", name)
    complete = folder / ".complete"
    if complete.exists():
        return folder
    with file_lock(folder.with_name(f"{folder.name}.lock")):
        if not complete.exists():
            log.info("Downloading %s into %s (once).", name, folder.parent)
            shutil.rmtree(folder, ignore_errors=True)
            try:
                download(folder)
            except Exception as error:
                raise JcorefError(
                    f"Could not download {name}: {error}\n"
                    "Check the network and try again. `jcoref setup` makes all downloads at once."
                ) from error
            complete.touch()
    return folder


def _install(spec: str, folder: Path, dependencies: bool) -> None:
    import asyncio
    import tempfile
    from concurrent.futures import ThreadPoolExecutor

    import rattler
    from rattler.package_streaming import download_and_extract

    async def install(scratch: Path) -> None:
        gateway = rattler.Gateway(cache_dir=scratch / "index")
        if dependencies:
            system = rattler.VirtualPackage.detect()
            records = await rattler.solve([CHANNEL], [spec], gateway, virtual_packages=system)
            await rattler.install(records, folder, scratch / "packages", show_progress=False)
            return
        platforms = [rattler.Subdir.current(), rattler.Subdir("noarch")]
        found = await gateway.query([CHANNEL], platforms, [spec], recursive=False)
        records = [record for platform in found for record in platform]
        if not records:
            raise LookupError(f"{CHANNEL} has no such package")
        newest = max(records, key=lambda record: (record.version, record.build_number))
        await download_and_extract(rattler.Client(), newest.url, folder, newest.sha256)

    # In a thread, because a notebook's own thread already has an event loop.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, install(Path(scratch))).result()
