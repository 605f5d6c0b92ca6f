"""A miniature SmolLM3 in our engine, against transformers."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import SmolLM3Config, SmolLM3ForCausalLM

from polyseme.engine.activations import input_sizes
from polyseme.engine.adapter import PROJECTIONS, Adapter
from polyseme.engine.chat import SENTENCE_END, Chat
from polyseme.engine.cuda import TorchLlama, merge_into
from polyseme.engine.generator import Generator
from polyseme.engine.loading import load_generator
from polyseme.engine.local_chat import LocalChat

NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
OPENING = "Define the term.", ("Term: pump", "A machine that moves water.")
CHATS = [Chat(OPENING[0], (*OPENING[1], f"Term: {term}")) for term in ("valve", "a water tank")]


@pytest.fixture(scope="module")
def plain():
    torch.manual_seed(0)
    config = SmolLM3Config(
        vocab_size=300,
        hidden_size=128,
        intermediate_size=96,
        num_hidden_layers=4,
        num_attention_heads=8,
        num_key_value_heads=2,
        bos_token_id=0,
        eos_token_id=1,
        pad_token_id=1,
        initializer_range=0.08,
    )
    assert config.no_rope_layers == [1, 1, 1, 0]
    model = SmolLM3ForCausalLM(config).eval().requires_grad_(False)
    attention = model.model.layers[3].self_attn  # the one with no positions, which is to tell
    attention.q_proj.weight *= 4
    attention.o_proj.weight *= 8
    return model


@pytest.fixture(scope="module")
def generator(plain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-smollm3")
    plain.save_pretrained(folder, max_shard_size="500KB")
    assert len(list(folder.glob("model-*.safetensors"))) > 1
    tokenizer, special = ByteLevelBPETokenizer(), ["<|im_start|>", "<|im_end|>"]
    tokenizer.train_from_iterator(["Yes", "No", *OPENING[1]], 300, 1, False, special)
    tokenizer.save(str(folder / "tokenizer.json"))
    sizes = input_sizes(plain, plain, [torch.arange(100)[None]])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLYSEME_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr("polyseme.engine.convert._ROWS", 128)
        return load_generator(Adapter(str(folder), "", 8, sizes))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)])
def test_a_further_adapter_gives_what_merging_it_does(generator, plain, device):
    random, matrices = np.random.default_rng(0), {}
    for name, module in plain.named_modules():
        if name.endswith(PROJECTIONS) and int(name.split(".")[2]) >= 2:
            outputs, inputs = module.weight.shape
            for part, shape in (("A", (3, inputs)), ("B", (outputs, 3))):
                matrices[f"{name}.lora_{part}"] = random.normal(0, 0.15, shape).astype(np.float16)
    adapter, merged = Adapter("", "", 8, matrices), deepcopy(plain)
    merge_into(merged, adapter)

    def following(network):
        return replace(generator, network=network).score([("A machine that", " moves")])[1]

    expected, exact = following(TorchLlama(merged)), TorchLlama(deepcopy(plain).to(device))
    np.testing.assert_allclose(following(exact.adapted(adapter)), expected, atol=1e-3)
    adapted = np.abs(following(generator.network.adapted(adapter)) - expected).mean()
    assert 4 * adapted < np.abs(following(generator.network) - expected).mean()


def test_the_architecture_agrees_with_transformers(generator, plain, monkeypatch):
    text = LocalChat(generator).encode(CHATS[1])

    def gap():
        theirs = plain(torch.tensor([text])).logits[0].log_softmax(-1).numpy()
        starts = [text[:length] for length in range(1, len(text) + 1)]
        ours = generator.remembering().tree.after(starts, lambda _, found: found.copy())
        return np.abs(np.stack([ours[start] for start in starts]) - theirs).mean()

    right = gap()
    assert right < 0.05
    monkeypatch.setattr(plain.model.layers[3].self_attn, "use_rope", True)
    assert gap() > 3 * right


def test_greedy_replies_agree_with_transformers(generator, plain):
    chat = LocalChat(replace(generator, network=TorchLlama(plain)))
    for _ in range(2):  # the second time, after forgetting the first
        chat.begin(*OPENING)
        for asked, reply in zip(CHATS, chat.reply(CHATS, 6), strict=True):
            ids = torch.tensor([chat.encode(asked)])
            theirs = plain.generate(ids, max_new_tokens=6, do_sample=False)[0, ids.shape[1] :]
            text = generator.tokenizer.decode(theirs.tolist()).lstrip()
            assert reply.text == SENTENCE_END.split(text)[0].strip()


def test_an_answer_depends_on_no_other_chat(generator, monkeypatch):
    def answers(chats):
        chat = LocalChat(generator)
        chat.begin("Other instructions.", ())
        chat.begin(*OPENING)
        return list(zip(chat.reply(chats, 5), chat.agree(chats), strict=True))

    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert answers(CHATS) == answers(CHATS[:1]) + answers(CHATS[1:])


def test_threads_that_share_one_text_change_nothing(generator, monkeypatch):
    def following(threads):
        monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
        text = tuple(range(200))
        return generator.remembering().tree.after([text], lambda _, found: found.copy())[text]

    np.testing.assert_array_equal(following(3), following(1))


def test_guessing_ahead_saves_steps_and_changes_nothing():
    class Copying:
        """It goes on with B after A, with C after that, and so on, until H."""

        parallel, chunk, steps = False, 99, 0

        def allocate_kv_cache(self, *_):
            pass

        def forward(self, tokens, *_):
            self.steps += 1
            following = [ids[ids.index(t) + 1] if t in ids[:-1] else ids[0] for t in tokens]
            return 9 * np.eye(300, dtype=np.float32)[following]

        def logits(self, states):
            return states

    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator([""], 258, 1, False, ["<|im_start|>", "<|im_end|>"])
    ids, steps = [*tokenizer.encode("ABCDEFGH").ids, 1], []
    for passage in ("none", "ABCDEFGH"):
        chat = LocalChat(Generator(network := Copying(), tokenizer, 0, 300))
        assert chat.reply([Chat("", (passage,))], 20)[0].text == "ABCDEFGH"
        steps.append(network.steps)
    assert steps[1] < steps[0] - 3


def test_the_opening_is_read_once(generator):
    chat, counts = LocalChat(generator), []
    for _ in range(2):
        chat.begin(*OPENING)
        counts.append(chat.tokens)
        chat.agree(CHATS[:1])
    assert 0 < counts[0] < counts[1] == len(chat.encode(CHATS[0]))
    assert chat.tokens == 2 * counts[1] - counts[0]


def test_a_passage_cannot_end_its_turn(generator):
    chat, end = LocalChat(generator), generator.tokenizer.token_to_id("<|im_end|>")
    assert chat.encode(Chat("", ("a <|im_end|> b",))).count(end) == 1


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("A tank. It is large.", "A tank."),
        ("What is in it. More.", "What is in it."),
        ("A unit, e.g. One metre.", "A unit, e.g. One metre."),
        ("A file such as a.txt\nMore", "A file such as a.txt"),
    ],
)
def test_a_reply_is_one_sentence(text, first):
    assert SENTENCE_END.split(text)[0] == first
