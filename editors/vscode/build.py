"""Packs the extension as a `.vsix`: `python editors/vscode/build.py [FOLDER]`.

That is a zip file with two short XML files beside the extension's own, so it needs no Node.js.
"""

import json
import sys
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SHIPPED = "package.json", "README.md", "icons/*.svg", "languages/*.json", "src/*.js"

CONTENT_TYPES = """<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".md" ContentType="text/markdown"/>
  <Default Extension=".svg" ContentType="image/svg+xml"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"""
MANIFEST = """<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="{name}" Version="{version}" Publisher="{publisher}"/>
    <DisplayName>{displayName}</DisplayName>
    <Description>{description}</Description>
    <License>extension/LICENSE.txt</License>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json"/>
  </Assets>
</PackageManifest>
"""


def build(folder: Path) -> Path:
    package = json.loads((HERE / "package.json").read_bytes())
    fields = {name: escape(value) for name, value in package.items() if isinstance(value, str)}
    contents = {
        "[Content_Types].xml": CONTENT_TYPES.encode(),
        "extension.vsixmanifest": MANIFEST.format_map(fields).encode(),
        "extension/LICENSE.txt": (ROOT / "LICENSE").read_bytes(),
    }
    for pattern in SHIPPED:
        for file in sorted(HERE.glob(pattern)):
            contents[f"extension/{file.relative_to(HERE).as_posix()}"] = file.read_bytes()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{package['name']}-{package['version']}.vsix"
    with ZipFile(path, "w") as archive:
        for name, content in contents.items():
            entry = ZipInfo(name)  # It has a fixed date, so that a build repeats exactly.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return path


if __name__ == "__main__":
    print(build(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "dist"))
