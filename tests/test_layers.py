"""Each part of the package and of the core uses only those before it, so there is no cycle."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ["_core", "errors", "support", "database", "models", "proving", "evaluation"]
PACKAGES += ["training", "syntax", "service", "editor", "agents", "cli", "__main__"]


def imports():
    """By module of the package, the modules that it imports, at its top or anywhere else."""
    paths = {
        ".".join(path.relative_to(ROOT / "python").with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in (ROOT / "python").rglob("*.py")
    }
    graph = {}
    for module, path in paths.items():
        names = set()
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                parts = (f"{node.module}.{alias.name}" for alias in node.names)
                names |= {part if part in paths else node.module for part in parts}
        graph[module] = {name for name in names if name in paths} - {"mmcore", module}
    return graph


def test_python_imports_run_downward():
    graph = imports()
    assert len(list(TopologicalSorter(graph).static_order())) > 80
    for module, used in graph.items():
        for other in used if module != "mmcore" else ():
            user, provider = (PACKAGES.index(name.split(".")[1]) for name in (module, other))
            assert provider <= user, f"{module} imports {other}"


def trees():
    return {path: ast.parse(path.read_text()) for path in (ROOT / "python").rglob("*.py")}


def test_the_service_knows_no_protocol():
    for path in (ROOT / "python" / "mmcore" / "service").rglob("*.py"):
        assert not re.search(r"^\s*(from|import) (lsprotocol|pygls|mcp)", path.read_text(), re.M)


def test_no_module_reaches_into_a_prover_or_its_engine():
    private = set()
    for tree in trees().values():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and node.name in ("Prover", "Engine"):
                names = re.findall(r"(?:def |self\.)(_[a-z]\w*)", ast.unparse(node))
                private.update(names)
    assert "_consult" in private
    for path, tree in trees().items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr):
                owner = ast.unparse(node.value)
                is_own = owner == "self" or path.name == "engine.py"
                assert is_own or node.attr not in private, f"{path}:{node.lineno}"
                assert not re.search(r"(prover|engine)(\(\))?$", owner, re.I), (
                    f"{path}:{node.lineno}"
                )


def test_no_two_classes_of_the_package_share_a_name():
    bodies = (node for tree in trees().values() for node in tree.body)
    names = Counter(node.name for node in bodies if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_cores_modules_use_only_those_declared_before_them():
    source = ROOT / "rust" / "core" / "src"
    order = re.findall(r"^(?:pub )?mod (\w+);", (source / "lib.rs").read_text(), re.MULTILINE)
    for place, module in enumerate(order):
        for path in [*source.glob(f"{module}.rs"), *source.glob(f"{module}/**/*.rs")]:
            used = set(re.findall(r"crate::(\w+)", path.read_text()))
            assert not used.intersection(order[place + 1 :]), path


def test_each_rule_uses_only_those_declared_before_it():
    source = ROOT / "rust" / "core" / "src" / "rules"
    order = re.findall(r"^mod (\w+);", (source / "mod.rs").read_text(), re.MULTILINE)
    assert len(order) > 25
    for place, module in enumerate(order):
        for path in [*source.glob(f"{module}.rs"), *source.glob(f"{module}/**/*.rs")]:
            # In a rule's own file `super` is the folder of all rules, but not in a submodule.
            is_top = path.parent == source or (
                path.name == "mod.rs" and path.parent.parent == source
            )
            prefix = "(?:super|crate::rules)" if is_top else "(?:super::super|crate::rules)"
            paths = re.findall(prefix + r"::(\{[^;]*\}|\w+)", path.read_text())
            used = {name for found in paths for name in re.findall(r"\w+", found)}
            # The seam's three modules declare the types of one another's methods.
            later = set(order[place + 1 :]) - {"calculus", "reasoner", "rule"}
            assert not used & later, path


def test_no_two_types_of_the_rust_crates_share_a_name():
    names = Counter()
    for crate in "kernel", "core", "holophrasm":
        for path in (ROOT / "rust" / crate / "src").rglob("*.rs"):
            pattern = r"^(?:pub\S* )?(?:struct|enum|trait|type) (\w+)"
            names.update(re.findall(pattern, path.read_text(), re.MULTILINE))
    assert len(names) > 300
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_crate_for_mapping_may_hold_unsafe_code():
    manifests = (ROOT / "rust").glob("*/Cargo.toml")
    exempt = [it.parent.name for it in manifests if "[lints]\nworkspace" not in it.read_text()]
    assert exempt == ["mapping"]
    assert "mmcore" not in (ROOT / "rust" / "kernel" / "Cargo.toml").read_text().split("[dep")[1]
