import pytest

from polyseme.define.lm.settings import AdapterSettings
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.engine.adapter import Adapter
from polyseme.engine.loading import load_generator
from polyseme.entries import Gloss
from polyseme.training import train_model

MEANINGS = {
    "animal": ("noun", "a wild creature like a {} or a {}"),
    "sport": ("noun", "part of a game with a {} and a {}"),
    "food": ("verb", "eat with {} and {}"),
    "music": ("adjective", "sounding like a {} or a {}"),
}


@pytest.fixture(scope="session")
def toy_glosses(topics):
    glosses = []
    for topic, (pos, pattern) in MEANINGS.items():
        words = topics[topic]
        for i, word in enumerate(words):
            text = pattern.format(words[i - 1], words[i - 2])
            glosses.append(Gloss(word, text, pos, (f"see the {word} there",), topic))
    return glosses


@pytest.fixture(scope="session")
def tiny_llama(tmp_path_factory, toy_glosses):
    """A folder with a random Llama, whose norms make a few channels huge, as trained ones do."""
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import LlamaConfig, LlamaForCausalLM

    folder = tmp_path_factory.mktemp("tiny-llama")
    tokenizer = ByteLevelBPETokenizer()
    texts = [f" {g.word} {g.pos} {g.text} adverb word none yes no" for g in toy_glosses]
    tokenizer.train_from_iterator(texts, 700, 1, show_progress=False, special_tokens=["<s>"])
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        bos_token_id=0,
        tie_word_embeddings=True,
        initializer_range=0.1,
    )
    model = LlamaForCausalLM(config)
    for layer in model.model.layers:
        layer.post_attention_layernorm.weight.data[:2] = 100
        for projection in (layer.mlp.up_proj, layer.mlp.gate_proj):
            projection.weight.data[:, :2] /= 100
    model.to(torch.bfloat16).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def settings(tiny_llama):
    lm = AdapterSettings(base=str(tiny_llama), rank=16, learning_rate=0.006, batch_tokens=128)
    return TrainSettings(lm=lm)


@pytest.fixture(scope="session")
def adapter(toy_model, toy_glosses, settings, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "model"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("polyseme.define.lm.examples.MAX_PASSES", 40)  # a random base learns slowly
        model = train_model(toy_model, out, settings, Splits(toy_glosses, toy_glosses[:2]))
    return Adapter.load(model.pipeline.backend.folder)


@pytest.fixture(scope="session")
def generator(adapter, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLYSEME_CACHE", str(tmp_path_factory.mktemp("cache")))
        return load_generator(adapter)
