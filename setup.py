import re
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent
PACKAGES = ("conjsplit", "model_export", "pipelines", "tasks")

# Lower bounds are the versions that the tests run on.
REQUIRED = [
    "apache-beam>=2.78,<3",
    "backports.zstd>=1.9; python_version < '3.14'",
    "defusedxml>=0.7.1",
    "filelock>=4.7",
    "numba>=0.68",
    "numpy>=2.4,<3",
    "onnxruntime>=1.32,<2",
    "pyarrow>=25",
    "tokenizers>=0.23,<0.24",  # 1.0 has no BertWordPieceTokenizer
    "tqdm>=4.70",
]
EXTRAS = {
    "train": [
        "gensim>=4.4,<5",
        "luigi>=3.8,<4",
        "onnx>=1.24",
        "scikit-learn>=1.9",
        "stanza>=1.15,<2",
        "torch>=2.13,<3",
        "transformers>=5.27,<6",
    ],
    "dask": ["dask[distributed]>=2026.11"],
    "s3": ["apache-beam[aws]"],
    "spacy": ["spacy>=3.8.21,<4"],
    "stanza": ["stanza>=1.15,<2"],
}
TOOLS = [
    "duckdb",
    "flask",  # moto's server; its own extra brings every other service too
    "flask-cors",
    "matplotlib",
    "moto[s3]",
    "mypy",
    "pandas",
    "playwright",
    "psutil",
    "pytest",
    "pytest-xdist",
    "ruff",
]
EXTRAS["dev"] = sorted({name for names in EXTRAS.values() for name in names} | {*TOOLS})

setup(
    name="conjsplit",
    version=re.findall(r'__version__ = "(.+)"', (HERE / "conjsplit/__init__.py").read_text())[0],
    description="Rewrite English sentences with conjunctions as simple sentences, at corpus scale",
    long_description=(HERE / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=[*PACKAGES, *(f"{name}.*" for name in PACKAGES)]),
    package_data={
        "conjsplit": ["py.typed", "lexicons/*.txt", "models/README.md", "models/*/*"],
        "pipelines": ["report.html"],
        "tasks": ["sample.txt"],
    },
    install_requires=REQUIRED,
    extras_require=EXTRAS,
    entry_points={
        "console_scripts": ["conjsplit = pipelines.cli:main"],
        "spacy_factories": ["conjsplit = conjsplit.spacy_component:make_component"],
    },
)
