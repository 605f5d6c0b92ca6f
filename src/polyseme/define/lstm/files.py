"""A network on disk: its settings and vocabulary as JSON, and its weights as safetensors."""

import json
from dataclasses import asdict
from pathlib import Path

from safetensors.torch import load_file, save_file

from polyseme.define.lstm.lexicon import Lexicon
from polyseme.define.lstm.network import Network
from polyseme.define.lstm.settings import LstmSettings
from polyseme.files.stored import reading

_DESCRIPTION = "network.json"
_WEIGHTS = "network.safetensors"


def write_network(network: Network, folder: Path) -> None:
    description = {
        "name": network.name,
        "settings": asdict(network.settings),
        "lexicon": asdict(network.lexicon),
    }
    (folder / _DESCRIPTION).write_text(json.dumps(description), "utf-8")
    save_file({name: t.clone() for name, t in network.state_dict().items()}, folder / _WEIGHTS)


def read_network(folder: Path) -> Network:
    with reading(folder):
        description = json.loads((folder / _DESCRIPTION).read_bytes())
        weights = load_file(folder / _WEIGHTS)
        network = Network(
            description["name"],
            LstmSettings(**description["settings"]),
            Lexicon(**description["lexicon"]),
            weights["vectors"].shape[1],
        )
        network.load_state_dict(weights)
    return network.eval()
