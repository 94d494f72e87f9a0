"""Fetches the projects and the peer that the benchmarks need, and keeps them for the next run."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import venv
from pathlib import Path

HOME = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "refwright-benchmarks"
PEER = [
    "pydoclint",
    "sphinx==9.0.4",
    "sphinx-copybutton",
    "sphinx-design",
    "sphinx-togglebutton",
    "sphinxcontrib-katex",
]
# Sphinx imports what it documents.
IGNITE_NEEDS = ["torch==2.13.0", "numpy", "packaging", "scikit-learn", "scipy", "tqdm"]
TORCHMETRICS_NEEDS = ["lightning-utilities", "matplotlib"]

FRAMEWORKS = {
    "flax": ("google/flax", "18f8f311c275d57f46d95e41b15aa97b454754c0"),
    "ignite": ("pytorch/ignite", "de08e799cfb55a6cf4aa778575d6bad725385453"),
    "jax": ("jax-ml/jax", "cec06d116c05f0d52adfceee3d3b730fdbcb0ce5"),
    "lightning": ("Lightning-AI/pytorch-lightning", "7f0c3436cd3f6ad3753125672024fc415cbcb414"),
    "mlx": ("ml-explore/mlx", "846d176227a0ac13d2667e58d2bb68b322109ab0"),
    "oneflow": ("Oneflow-Inc/oneflow", "25c8978c1c8b1371ef6aa4187dae4495bd233c35"),
    "optuna": ("optuna/optuna", "1d8ce7bb6f3c7274a7a31a0a007991995085baa7"),
    "peft": ("huggingface/peft", "5d602fdbff04c33c1c4de55cda9d4ae1d7cb7e40"),
    "pyg": ("pyg-team/pytorch_geometric", "5c6461b2305ad068a6d61165b3c55852a11aaa41"),
    "tinygrad": ("tinygrad/tinygrad", "a9069c177a9da9cca18593edf55acd2e6073cca6"),
    "torchmetrics": ("Lightning-AI/torchmetrics", "dab033394560ab3ce05e3d14c13f32e4cde6b351"),
    "xgboost": ("dmlc/xgboost", "379b29f0836b9dbc313b993d8e5743bd452d4117"),
}
"""The GitHub repository and the commit of each checkout."""


def peer_environment() -> Path:
    """The ``bin`` folder of an environment with the peers and torch."""
    folder = HOME / "peer"
    wanted = " ".join([*PEER, *IGNITE_NEEDS, *TORCHMETRICS_NEEDS])
    if not (folder / "ready").exists() or (folder / "ready").read_text() != wanted:
        venv.create(folder, with_pip=True)
        subprocess.run(
            [folder / "bin/pip", "install", "--quiet", *PEER, *IGNITE_NEEDS, *TORCHMETRICS_NEEDS], check=True
        )
        (folder / "ready").write_text(wanted)
    return folder / "bin"


def ignite() -> Path:
    """Ignite's source archive from PyPI, unpacked."""
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", "pytorch-ignite"]
    return _unpacked("ignite", [[*command, "pytorch-ignite==0.5.5"]], "*.tar.gz")


def onnx() -> Path:
    """ONNX's package, whose wheel has the schemas' source."""
    if not (HOME / "onnx/onnx").is_dir():
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", HOME / "onnx"]
        subprocess.run([*command, "onnx==1.23.2"], check=True)
    return HOME / "onnx/onnx"


def transformers() -> Path:
    """The folder that holds Transformers' package."""
    if not (HOME / "transformers/transformers").is_dir():
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", HOME / "transformers"]
        subprocess.run([*command, "transformers==5.27.1"], check=True)
    return HOME / "transformers"


def pytorch() -> Path:
    """PyTorch 1.13.1 with its docs. PyPI has no source archive of it, so it comes from Debian 12's sources."""
    with tempfile.TemporaryDirectory() as state:
        # A private list of sources, so that the system's own is left alone.
        Path(state, "lists/partial").mkdir(parents=True)
        Path(state, "parts").mkdir()
        for source in Path("/etc/apt/sources.list.d").glob("debian.sources"):
            Path(state, "parts", source.name).write_text(re.sub(r"(?m)^Types:.*", "Types: deb-src", source.read_text()))
        apt = ["apt-get", "-qq", "-oDir::Etc::SourceList=/dev/null", f"-oDir::Etc::SourceParts={state}/parts"]
        apt.append(f"-oDir::State::Lists={state}/lists")
        commands = [[*apt, "update"], [*apt, "source", "--download-only", "--tar-only", "pytorch"]]
        return _unpacked("pytorch", commands, "pytorch_1.13*.orig.tar.xz")


def checkout(name: str) -> Path:
    """One of the frameworks, without its history."""
    folder = HOME / "checkouts" / name
    if not folder.is_dir():
        repository, commit = FRAMEWORKS[name]
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            git = ["git", "-C", str(Path(scratch, name))]
            Path(scratch, name).mkdir()
            subprocess.run([*git, "init", "-q"], check=True)
            subprocess.run([*git, "remote", "add", "origin", f"https://github.com/{repository}.git"], check=True)
            subprocess.run([*git, "fetch", "-q", "--depth=1", "origin", commit], check=True)
            subprocess.run([*git, "checkout", "-q", "FETCH_HEAD"], check=True)
            shutil.move(Path(scratch, name), folder)
    return folder


def _unpacked(name: str, commands: list[list[str]], pattern: str) -> Path:
    if not (HOME / name).is_dir():
        HOME.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=HOME) as scratch:
            for command in commands:
                subprocess.run(command, cwd=scratch, check=False)
            archive = next(Path(scratch).glob(pattern), None)
            if archive is None:
                sys.exit(f"{name} could not be downloaded; unpack its source as {HOME / name}")
            with tarfile.open(archive) as opened:
                opened.extractall(Path(scratch, "unpacked"), filter="tar")
            shutil.move(next(Path(scratch, "unpacked").iterdir()), HOME / name)
    return HOME / name
