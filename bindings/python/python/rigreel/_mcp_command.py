"""The `rigreel-mcp` command, which is installed even without the extra that it needs."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="rigreel-mcp", description="Serves rigreel over MCP, on standard input and output.")
    parser.add_argument("folder", type=Path, help="the one folder in which files are read and written")
    folder: Path = parser.parse_args().folder
    if not folder.is_dir():
        parser.error(f"{str(folder)!r} is not a folder")
    if find_spec("mcp") is None:
        sys.exit("rigreel-mcp needs the MCP SDK; install rigreel with its extra, as `rigreel[mcp]`")
    from ._mcp_server import server

    server(folder).run("stdio")
