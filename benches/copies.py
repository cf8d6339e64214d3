"""Makes a large database from independent copies of one that has no includes."""

import re
from pathlib import Path

# A comment or a keyword, which stay; a compressed proof, whose list changes; or else a name.
PART = re.compile(rb"\$\(.*?\$\)|(\$=\s+\()([^)]*)(\)[^$]*)|\$\S|(\S+)", re.DOTALL)
MARK = b"\0"


def write_copies(source: Path, count: int, target: Path) -> None:
    """Each copy has a suffix of its own on every label and symbol."""

    def marked(part: re.Match[bytes]) -> bytes:
        if part[1]:
            return part[1] + PART.sub(marked, part[2]) + part[3]
        return part[0] + MARK if part[4] else part[0]

    template = PART.sub(marked, source.read_bytes())
    with target.open("wb") as file:
        for number in range(count):
            file.write(template.replace(MARK, b"_%d" % number))
