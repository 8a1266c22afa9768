#!/usr/bin/env python3
"""api.py DOC_FOLDER BINARY   Lists all that is promised: the library's items from `cargo doc`, and the commands' options."""
import html
import re
import subprocess
import sys
from pathlib import Path

# The other automatic traits come and go with the compiler.
PROMISED = ("Send", "Sync", "UnwindSafe", "RefUnwindSafe")


def texts(pattern, page):
    for markup in re.findall(pattern, page, re.S):
        words = html.unescape(re.sub(r"<[^>]*>", "", markup.replace('<div class="where">', " ")))
        yield re.sub(r"\( | ?,? \)", lambda found: found[0].strip(" ,"), " ".join(words.split()))


def library(folder):
    for path in sorted(Path(folder).glob("*.*.html")):
        page = path.read_text().split('id="blanket-implementations"')[0]
        written, _, automatic = page.partition('id="synthetic-implementations"')
        header = r'class="code-header">(impl.*?|pub .*?)</h[34]>'
        yield from texts(r'<pre class="rust item-decl">(.*?)</pre>', written)
        members = {line for line in texts(header, written) if "StructuralPartialEq" not in line}
        members |= {line for line in texts(header, automatic) if line.split()[1] in PROMISED}
        # Sorted, so that moving code between files does not look like a change.
        yield from (f"    {line}" for line in sorted(members))


def commands(binary):
    def helped(*words):
        return subprocess.check_output([binary, *words, "-h"], text=True)
    for name in re.findall(r"^  ([a-z]+) ", helped().split("Options:")[0], re.M):
        if name != "help":
            yield f"rigreel {name}"
            yield from (f"    {option}" for option in re.findall(r"^ {2,6}((?:-\w, )?--[a-z-]+(?: <[^>]*>)?|[<\[][A-Z]+[>\]]\.*)", helped(name), re.M))


if __name__ == "__main__":
    print(*library(sys.argv[1]), *commands(sys.argv[2]), sep="\n")
