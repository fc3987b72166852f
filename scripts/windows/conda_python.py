"""conda_python.py VERSION FOLDER: put conda-forge's Python for 64-bit Windows into the folder."""

import asyncio
import sys
import tempfile
from pathlib import Path

import rattler


async def install(version: str, folder: str) -> None:
    with tempfile.TemporaryDirectory() as downloads:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"python={version}"],
            gateway=rattler.Gateway(cache_dir=Path(downloads)),
            platforms=["win-64", "noarch"],
        )
        await rattler.install(
            packages,
            folder,
            platform=rattler.Platform("win-64"),
            cache_dir=Path(downloads),
            show_progress=False,
        )


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
